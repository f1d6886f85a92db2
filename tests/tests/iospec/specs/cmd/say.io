# says a word
@args say hi
hi
