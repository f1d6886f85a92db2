@args list
@files specs/iospec/gone
