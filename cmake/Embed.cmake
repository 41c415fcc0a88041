# Writes the bytes of the file FROM to the file TO, as the elements of a C array.
file(READ ${FROM} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," elements "${hex}")
file(WRITE ${TO} "${elements}\n")
