set(built ${CMAKE_CURRENT_BINARY_DIR}/offload_programs)
file(MAKE_DIRECTORY ${built})
add_dependencies(offload_programs_test cellar-md hello jacobi offload_test cellar_package)
target_compile_definitions(offload_programs_test PRIVATE BUILD="${PROJECT_BINARY_DIR}" CMAKE="${CMAKE_COMMAND}"
    MPIEXEC="$<$<TARGET_EXISTS:cellar_mpi>:${MPIEXEC_EXECUTABLE}>")

add_executable(offload_guest offload_programs/programs/guest.cpp)
target_link_libraries(offload_guest PRIVATE Cellar::offload $<TARGET_NAME_IF_EXISTS:cellar_mpi>)
target_compile_definitions(offload_guest PRIVATE WITH_MPI=$<TARGET_EXISTS:cellar_mpi>)
set_target_properties(offload_guest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${built})
add_dependencies(offload_programs_test offload_guest)

# Serialisation and the SIMD layer for other processors, where their compilers are installed.
set(flags_powerpc -maltivec -Wno-psabi)
file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/include/cellar/simd/*.h)
foreach(arch powerpc aarch64)
    find_program(CROSS_${arch} NAMES ${arch}-linux-gnu-g++-12 ${arch}-linux-gnu-g++)
    if(CROSS_${arch})
        set(sources ${CMAKE_CURRENT_LIST_DIR}/programs/unlike.cpp ${PROJECT_SOURCE_DIR}/src/offload/pup.cpp)
        add_custom_command(OUTPUT ${built}/unlike.${arch}
            COMMAND ${CROSS_${arch}} -std=c++20 -O1 -ffp-contract=off -static ${flags_${arch}} ${sources}
                -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR} -o ${built}/unlike.${arch}
            DEPENDS ${sources} ${headers} ${PROJECT_SOURCE_DIR}/include/cellar/offload/pup.h offload_pup/sample.h
                offload/kernels/simd_checks.h
            VERBATIM)
        target_sources(offload_programs_test PRIVATE ${built}/unlike.${arch})
    endif()
endforeach()
