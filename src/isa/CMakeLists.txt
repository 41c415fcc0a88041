cellar_library(isa spu/disassemble.cpp ppu/disassemble.cpp ppu/exact.cpp ppu/float_unit.cpp epiphany/disassemble.cpp)
