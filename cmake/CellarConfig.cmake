# For find_package(Cellar): the target Cellar::offload and the function cellar_add_kernels.
# Paths are relative, so this serves in the build folder, installed, or moved.
if(CMAKE_VERSION VERSION_LESS 3.24)
    set(Cellar_FOUND FALSE)
    set(Cellar_NOT_FOUND_MESSAGE "Cellar needs CMake 3.24 or later.")
    return()
endif()

if(NOT TARGET Cellar::offload)
    get_filename_component(cellar_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
    add_library(Cellar::offload SHARED IMPORTED)
    set_target_properties(Cellar::offload PROPERTIES
        IMPORTED_LOCATION "${cellar_root}/lib/libcellar-offload.so"
        INTERFACE_INCLUDE_DIRECTORIES "${cellar_root}/include"
        INTERFACE_COMPILE_FEATURES cxx_std_20)
    unset(cellar_root)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/CellarKernels.cmake")
