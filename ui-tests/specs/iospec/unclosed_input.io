# greets
Name: <Ada
Hello!
