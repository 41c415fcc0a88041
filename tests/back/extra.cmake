add_dependencies(back_test cellar spu_sdk)
target_link_libraries(back_test PRIVATE cellar_spu_back)
# LLVM's folder also has libc++'s cxxabi.h, which must not hide the system's.
target_compile_options(back_test PRIVATE -idirafter${LLVM_INCLUDE_DIR})
