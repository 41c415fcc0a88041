find_package(ZLIB REQUIRED)
target_link_libraries(loader_test PRIVATE ZLIB::ZLIB)
