add_executable(write_spu_records write_records.cpp)
target_link_libraries(write_spu_records PRIVATE cellar_isa)
set_target_properties(write_spu_records PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT spu_rows.td COMMAND write_spu_records spu_rows.td DEPENDS write_spu_records)

foreach(pair registers=register-info instructions=instr-info writer=asm-writer)
    string(REGEX MATCH "(.+)=(.+)" pair ${pair})
    add_custom_command(OUTPUT spu_${CMAKE_MATCH_1}.inc DEPENDS target.td spu_rows.td
        COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-${CMAKE_MATCH_2} -I ${LLVM_INCLUDE_DIRS} -I .
                ${CMAKE_CURRENT_SOURCE_DIR}/target.td -o spu_${CMAKE_MATCH_1}.inc)
    list(APPEND tables spu_${CMAKE_MATCH_1}.inc)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../../back/*.cpp)
list(FILTER sources EXCLUDE REGEX write_records.cpp)
cellar_library(spu_back ${sources} ${tables} USES cellar_isa LLVM AsmPrinter CodeGen Passes SelectionDAG)
target_include_directories(cellar_spu_back SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_precompile_headers(cellar_spu_back PRIVATE ../../back/llvm.h)
target_compile_options(cellar_spu_back PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
set_target_properties(cellar_spu_back PROPERTIES
    CXX_COMPILER_LAUNCHER "env;CCACHE_SLOPPINESS=pch_defines,time_macros;${CMAKE_CXX_COMPILER_LAUNCHER}")
