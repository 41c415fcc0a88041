find_package(GTest REQUIRED)
include(GoogleTest)

# The offload runtime's tests use only this part of the support, so they build without LLVM.
add_library(test_tools STATIC support/tools.cpp)
target_include_directories(test_tools PUBLIC .)
target_link_libraries(test_tools PUBLIC GTest::gtest_main GTest::gmock)
target_compile_definitions(test_tools PRIVATE
    SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" BUILD_FOLDER="${PROJECT_BINARY_DIR}")

if(NOT CELLAR_OFFLOAD_ONLY)
    find_package(rapidcheck REQUIRED)
    file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
    list(FILTER support EXCLUDE REGEX "/tools.cpp$")
    add_library(test_support STATIC ${support})
    target_link_libraries(test_support PUBLIC test_tools cellar_system rapidcheck)
    add_dependencies(test_support binutils)
endif()

# Each folder of *_test.cpp files becomes one program, build/tests/FOLDER_test.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES tests)
foreach(folder ${tests})
    if(folder MATCHES "^offload")
        set(libraries test_tools Cellar::offload)
    elseif(CELLAR_OFFLOAD_ONLY)
        continue()
    else()
        set(libraries test_support)
    endif()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_test ${sources})
    target_link_libraries(${folder}_test PRIVATE ${libraries})
    set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    gtest_discover_tests(${folder}_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
        PROPERTIES TIMEOUT 300 LABELS ${folder} ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
    include(${folder}/extra.cmake OPTIONAL)
endforeach()

if(NOT CELLAR_OFFLOAD_ONLY)
    add_subdirectory(conformance)
endif()
