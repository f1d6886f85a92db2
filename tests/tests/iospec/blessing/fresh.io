# A header that belongs to no case.

# greets
@args   greet
|Name: <Ada>
Hello, Ada!

#help
@args --help
@stdout
    Keeps notes in the current folder

    Usage: notes <COMMAND>

    Commands:
      init    Start an empty list
      add     Add notes, or ask for one
      list    Show the notes in $NOTES_FILE, or in notes.txt
      greet   Ask for a name, and greet it
      divide  Ask for two numbers, and divide them
      help    Print this message or the help of the given subcommand(s)

    Options:
      -h, --help     Print help
      -V, --version  Print version


# has a new message
@args say out --err "line 7: no such key" --end 1
@runtime-error
    out
@error
    line ...: no such key

# keeps a wildcard between changed lines
@args say "new\ntook 5 ms\nciao\n"
new
took ... ms
ciao
