cellar_library(isa spu/disassemble.cpp)
