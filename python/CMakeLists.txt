# The packages `cellar` and `corepy`, in lib/python. For pip, they are also installed with the parts of the build folder
# that they use.

# Outside pip, nanobind comes from the environment that scripts/install-packages makes.
if(NOT SKBUILD)
    set(cache $ENV{XDG_CACHE_HOME})
    if(NOT cache)
        set(cache $ENV{HOME}/.cache)
    endif()
    set(Python_EXECUTABLE ${cache}/cellar-build/python-venv/bin/python CACHE FILEPATH "A Python that has nanobind")
    # A sanitizer's run time cannot be loaded into Python, and `make demo` installs nothing from PyPI.
    if(CELLAR_SANITIZE OR (NOT CELLAR_TESTS AND NOT EXISTS ${Python_EXECUTABLE}))
        return()
    elseif(NOT EXISTS ${Python_EXECUTABLE})
        message(FATAL_ERROR "${Python_EXECUTABLE} is missing. Run `make`, or `scripts/install-packages python`.")
    endif()
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(packages ${PROJECT_BINARY_DIR}/lib/python)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(_native NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(_native PRIVATE cellar_shared fmt::fmt)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${packages}/cellar
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$<IF:$<BOOL:${SKBUILD}>,$ORIGIN/sdk/lib,$ORIGIN/../..>")

file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py py.typed)
foreach(module ${modules})
    add_custom_command(OUTPUT ${packages}/${module} DEPENDS ${module}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${packages}/${module})
endforeach()
list(TRANSFORM modules PREPEND ${packages}/)

set(stub ${packages}/cellar/_native/__init__.pyi)
add_custom_command(OUTPUT ${stub}
    COMMAND ${CMAKE_COMMAND} -E env LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib
            ${Python_EXECUTABLE} -B -m nanobind.stubgen --quiet --recursive --module cellar._native --import ${packages}
            --pattern-file ${CMAKE_CURRENT_SOURCE_DIR}/native/stub.patterns --output-dir ${packages}/cellar
    DEPENDS _native native/stub.patterns ${modules}
    VERBATIM)
add_custom_target(python_packages ALL DEPENDS ${stub})
add_dependencies(python_packages spu_sdk)

install(DIRECTORY ${packages}/ DESTINATION . COMPONENT python USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
# A wheel cannot hold links, so the library goes under the name that is looked for.
install(FILES $<TARGET_FILE:cellar_shared> RENAME $<TARGET_SONAME_FILE_NAME:cellar_shared>
    DESTINATION cellar/sdk/lib COMPONENT python)
install(PROGRAMS $<TARGET_FILE:cellar-cc> ${PROJECT_BINARY_DIR}/bin/spu-as ${PROJECT_BINARY_DIR}/bin/spu-ld
    DESTINATION cellar/sdk/bin COMPONENT python)
install(DIRECTORY ${PROJECT_BINARY_DIR}/spu DESTINATION cellar/sdk COMPONENT python)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cellar/include DESTINATION cellar/sdk/lib/cellar COMPONENT python)
