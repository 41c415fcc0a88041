add_executable(cellar main.cpp toolchain.cpp)
target_link_libraries(cellar PRIVATE cellar_system CLI11::CLI11)
target_compile_definitions(cellar PRIVATE CELLAR_VERSION="${PROJECT_VERSION}")
# At a fixed address, LLVM's tables need no relocation at each start.
target_link_options(cellar PRIVATE -no-pie)
