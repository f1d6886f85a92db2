# A header that belongs to no case.

# greets
@ignore is blessed in a copy
@args   greet
|Name: <Ada>
Hi, Ada

#help
@ignore is blessed in a copy
@args --help


# has a new message
@ignore is blessed in a copy
@args say out --err "line 7: no such key" --end 1
@runtime-error
    out
@error
    line ...: not a key

# keeps a wildcard between changed lines
@ignore is blessed in a copy
@args say "new\ntook 5 ms\nciao\n"
old
took ... ms
bye
