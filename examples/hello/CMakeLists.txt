cellar_add_kernels(hello_kernels say.cpp)
add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE hello_kernels)
set_target_properties(hello PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
