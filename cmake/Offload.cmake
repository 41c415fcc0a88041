# The offload runtime with its optional dependencies, its examples, and the package that other projects find.

set(CELLAR_MPI AUTO CACHE STRING "Whether jobs can span processes: ON, OFF, or AUTO to use MPI if it is there")
set(CELLAR_HWLOC AUTO CACHE STRING "Whether hwloc tells cores from hardware threads: ON, OFF or AUTO")

if(CELLAR_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX)
    if(MPI_CXX_FOUND)
        add_library(cellar_mpi ALIAS MPI::MPI_CXX)
    endif()
endif()
if(CELLAR_HWLOC)
    find_path(HWLOC_INCLUDE hwloc.h)
    find_library(HWLOC_LIBRARY hwloc)
    if(HWLOC_INCLUDE AND HWLOC_LIBRARY)
        add_library(cellar_hwloc INTERFACE IMPORTED)
        target_include_directories(cellar_hwloc INTERFACE ${HWLOC_INCLUDE})
        target_link_libraries(cellar_hwloc INTERFACE ${HWLOC_LIBRARY})
    endif()
endif()
foreach(dependency MPI HWLOC)
    string(TOLOWER ${dependency} name)
    if(TARGET cellar_${name})
        message(STATUS "Offload runtime: with ${name}")
    elseif(CELLAR_${dependency} AND NOT CELLAR_${dependency} STREQUAL AUTO)
        message(FATAL_ERROR "CELLAR_${dependency} is on, but ${name} was not found. Install it, or turn that off.")
    else()
        message(STATUS "Offload runtime: without ${name}")
    endif()
endforeach()

include(cmake/CellarKernels.cmake)
add_subdirectory(src/trace)
add_subdirectory(src/offload)
foreach(folder examples/hello examples/jacobi examples/md benchmarks/offload)
    add_subdirectory(${folder})
endforeach()

# The build folder is itself a package, as the installed one is.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/Cellar)
foreach(file CellarConfig.cmake CellarKernels.cmake kernel.cpp.in)
    configure_file(cmake/${file} ${package}/${file} COPYONLY)
endforeach()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/CellarConfigVersion.cmake COMPATIBILITY SameMinorVersion)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/cellar/*.h)
add_custom_command(OUTPUT headers.stamp DEPENDS ${headers}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
    COMMAND ${CMAKE_COMMAND} -E touch headers.stamp
    VERBATIM)
add_custom_target(cellar_package ALL DEPENDS headers.stamp cellar_offload)

set_target_properties(cellar-md PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set_target_properties(cellar_offload PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cellar_offload cellar-md LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(DIRECTORY include/cellar DESTINATION include)
install(DIRECTORY ${package} DESTINATION lib/cmake)
