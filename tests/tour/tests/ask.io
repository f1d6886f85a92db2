# takes lower case
Numeral: <mmxxvii>
That is 2027.

# asks again after a mistake
Numeral: <IIII>
`IIII` is not a numeral; try again.
Numeral: <IV>
That is 4.
