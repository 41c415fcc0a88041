cellar_add_kernels(md_kernels coulomb.cpp)
add_executable(cellar-md main.cpp particles.cpp simulation.cpp)
target_link_libraries(cellar-md PRIVATE md_kernels)
