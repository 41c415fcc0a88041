file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cellar_shared SHARED ${sources})
set_target_properties(cellar_shared PROPERTIES OUTPUT_NAME cellar
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(cellar_shared PRIVATE CELLAR_VERSION="${PROJECT_VERSION}")
target_include_directories(cellar_shared INTERFACE ${PROJECT_BINARY_DIR}/include)
# Whole archives, because the C interface does not call every public C++ function.
target_link_libraries(cellar_shared PRIVATE cellar_synth)
set_target_properties(cellar_shared PROPERTIES
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,cellar_synth,cellar_system,cellar_machine")
target_link_options(cellar_shared PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT CELLAR_SANITIZE)
    target_link_options(cellar_shared PRIVATE -Wl,--no-undefined)
endif()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include/cellar/*.h)
foreach(header ${headers})
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${header} DEPENDS ${PROJECT_SOURCE_DIR}/${header}
        COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/${header} ${PROJECT_BINARY_DIR}/${header})
    target_sources(cellar_shared PRIVATE ${PROJECT_BINARY_DIR}/${header})
endforeach()
