file(GLOB sources CONFIGURE_DEPENDS *.cpp)
cellar_library(system ${sources} USES cellar_machine)
