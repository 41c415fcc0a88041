# Built on demand, as `offload_benchmarks`. Each rival is built where it is installed.
add_custom_target(offload_benchmarks DEPENDS cellar-md)

function(offload_benchmark name)
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_libraries(${name}_benchmark PRIVATE ${ARGN})
    set_target_properties(${name}_benchmark PROPERTIES OUTPUT_NAME ${name}
        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_dependencies(offload_benchmarks ${name}_benchmark)
endfunction()

offload_benchmark(actors Cellar::offload)
offload_benchmark(md_baseline)
target_compile_options(md_baseline_benchmark PRIVATE -O3 -march=native -ffast-math)

find_package(TBB QUIET CONFIG)
if(TBB_FOUND)
    offload_benchmark(flow_graph TBB::tbb)
endif()
if(TARGET cellar_mpi)
    offload_benchmark(ranks Cellar::offload cellar_mpi)
endif()
