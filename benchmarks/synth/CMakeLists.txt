add_executable(synth_emit emit.cpp)
target_link_libraries(synth_emit PRIVATE cellar_shared)
target_include_directories(synth_emit PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(synth_emit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
