add_library(cellar_trace STATIC timeline.cpp)
target_include_directories(cellar_trace PUBLIC ${PROJECT_SOURCE_DIR}/src)
