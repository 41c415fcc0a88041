cellar_add_kernels(jacobi_kernels relax.cpp)
add_executable(jacobi jacobi.cpp)
target_link_libraries(jacobi PRIVATE jacobi_kernels)
set_target_properties(jacobi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
