# libcellar-offload.so needs only a C++20 compiler. It is shared, so that independent libraries meet in one runtime
# and their users need not know of MPI.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cellar_offload SHARED ${sources})
add_library(Cellar::offload ALIAS cellar_offload)
set_target_properties(cellar_offload PROPERTIES OUTPUT_NAME cellar-offload
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(cellar_offload PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(cellar_offload PRIVATE cellar_trace PUBLIC Threads::Threads)
# Calls within the library go straight to their targets, and may be inlined.
target_compile_options(cellar_offload PRIVATE -fno-semantic-interposition)
target_link_options(cellar_offload PRIVATE -Wl,-Bsymbolic-functions)
target_compile_definitions(cellar_offload PRIVATE
    CELLAR_WITH_MPI=$<TARGET_EXISTS:cellar_mpi> CELLAR_WITH_HWLOC=$<TARGET_EXISTS:cellar_hwloc>)
target_link_libraries(cellar_offload PRIVATE $<TARGET_NAME_IF_EXISTS:cellar_mpi> $<TARGET_NAME_IF_EXISTS:cellar_hwloc>)
if(CELLAR_SANITIZE MATCHES address)
    target_compile_definitions(cellar_offload PRIVATE CELLAR_ADDRESS_SANITIZER)
endif()
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
    target_link_libraries(cellar_offload PRIVATE atomic)
endif()
