# Two libraries, each with a kernel and a helper of the same plain name.
cellar_add_kernels(test_kernels offload/kernels/first.cpp)
cellar_add_kernels(other_kernels offload/kernels/second.cpp)
target_link_libraries(offload_test PRIVATE test_kernels other_kernels md_kernels cellar_trace)
target_include_directories(offload_test PRIVATE ${PROJECT_SOURCE_DIR}/examples)
# The plan for placing workers is not exported.
target_sources(offload_test PRIVATE ${PROJECT_SOURCE_DIR}/src/offload/placement.cpp)
