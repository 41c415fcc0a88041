file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cellar_library(machine ${sources} USES cellar_engine CLI11::CLI11 LLVM Object DebugInfoDWARF)
