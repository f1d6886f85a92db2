# divides
@args divide
a: <7>
b: <2>
7 / 2 = 3

# divides any digit
@args divide
a: $digit
b: $int(1, 9)
... / ... = ...

# crashes on zero
@args divide
@runtime-error
    a: <1>
    b: <0>
@error
    attempt to ... by zero

# never ends
@args say working --end hang
@timeout_ms 1000
@timeout-error
    working

# reads to the end of input
@args cat
<one>
<two>
@eof
one
two

# takes all its input at once
@args cat
@stream
<one>
<two>
one
two

# prints what looks like syntax
@args say "<a> costs $5...\n\n# done\n"
\<a> costs \$5\...
|
|# done

# prompts on stderr
@args say --err Ready
@merge_stderr
Ready

# keeps a list
@step
@args init
made ...notes.txt
@step
@args add
Note: <milk>
@step
@args list
@stdout
    1. milk
@file_after notes.txt "milk\n"

# is for no system
@cfg all(unix, windows)
never printed

# is not run
@ignore shows that the reason is kept
never printed
