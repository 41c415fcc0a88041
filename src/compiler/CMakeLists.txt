add_subdirectory(spu/back)

# Clang's CMake package insists on tools that Cellar does not need, so its libraries are named here.
set(clang_libraries CodeGen Frontend Driver Parse Serialization Sema APINotes Edit Analysis ASTMatchers AST Lex Basic
    Support)
list(TRANSFORM clang_libraries REPLACE ".+" "${LLVM_LIBRARY_DIR}/libclang\\0.a")

file(GLOB front_sources CONFIGURE_DEPENDS front/*.cpp spu/front/*.cpp)
cellar_library(front ${front_sources} USES cellar_spu_back ${clang_libraries}
    LLVM Coverage FrontendDriver FrontendHLSL FrontendOpenMP IRReader Option Passes WindowsDriver)
target_precompile_headers(cellar_front PRIVATE front/precompiled.h)
target_compile_options(cellar_front PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
set_target_properties(cellar_front PROPERTIES
    CXX_COMPILER_LAUNCHER "env;CCACHE_SLOPPINESS=pch_defines,time_macros;${CMAKE_CXX_COMPILER_LAUNCHER}")

# See front/intercept.h.
set(wraps ${CMAKE_CURRENT_BINARY_DIR}/wraps.txt)
add_custom_command(TARGET cellar_front POST_BUILD BYPRODUCTS ${wraps}
    COMMAND ${CMAKE_NM} -u $<TARGET_FILE:cellar_front> | sed -n "s/.* __real_/-Wl,--wrap=/p" > ${wraps}
    VERBATIM)
target_link_options(cellar_front INTERFACE @${wraps})

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
list(FILTER driver_sources EXCLUDE REGEX main.cpp)
cellar_library(driver ${driver_sources} USES cellar_front LLVM Object)
target_compile_definitions(cellar_driver PRIVATE CELLAR_VERSION="${PROJECT_VERSION}")

add_executable(cellar-cc driver/main.cpp)
target_include_directories(cellar-cc SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(cellar-cc PRIVATE cellar_driver)
# At a fixed address, LLVM's tables need no relocation at each start.
target_link_options(cellar-cc PRIVATE -no-pie)
add_dependencies(cellar-cc binutils)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
foreach(name gcc g++ cc c++ cpp)
    file(CREATE_LINK cellar-cc ${PROJECT_BINARY_DIR}/bin/spu-${name} SYMBOLIC)
endforeach()

# Only those of Clang's headers that are the C standard's, so that no program finds altivec.h or the host's intrinsics.
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
file(GLOB headers ${clang_headers}/std*.h ${clang_headers}/__std*.h)
foreach(name float inttypes iso646 limits tgmath)
    list(APPEND headers ${clang_headers}/${name}.h)
endforeach()
file(COPY ${headers} DESTINATION ${PROJECT_BINARY_DIR}/lib/cellar/include)
