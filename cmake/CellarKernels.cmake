# cellar_add_kernels(NAME SOURCES...) declares NAME, a static library with each source compiled once for each target.
# A program or library that links NAME can launch its kernels. Give it include folders and definitions as usual.
function(cellar_add_kernels name)
    if(NOT ARGN)
        message(FATAL_ERROR "cellar_add_kernels(${name}) needs at least one source.")
    endif()

    # The host device chooses among these names. Each has its own -march, whatever CMAKE_CXX_FLAGS say.
    set(targets plain)
    set(flags_plain -DCELLAR_SIMD_PLAIN)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
        list(APPEND targets sse2 avx2 avx512)
        set(flags_sse2 -march=x86-64)
        set(flags_avx2 -march=x86-64 -mavx2 -mfma)
        set(flags_avx512 ${flags_avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
        list(APPEND flags_plain ${flags_sse2})
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
        list(APPEND targets neon)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(ppc|powerpc)")
        list(APPEND targets altivec)
        set(flags_altivec -maltivec)
    endif()

    # Where two targets share a library's inline function, the linker keeps the first, so the plainest come first.
    set(wrappers)
    set(anchors)
    foreach(target ${targets})
        foreach(source ${ARGN})
            cmake_path(ABSOLUTE_PATH source NORMALIZE)
            cmake_path(GET source STEM stem)
            string(MD5 hash "${source}")
            string(SUBSTRING ${hash} 0 6 hash)
            set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/${name}.kernels/${stem}.${hash}.${target}.cpp)
            string(MAKE_C_IDENTIFIER cellar_kernels_${name}_${hash}_${target} anchor)
            list(APPEND anchors ${anchor})
            configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernel.cpp.in ${wrapper} @ONLY)
            set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS "${flags_${target}}")
            list(APPEND wrappers ${wrapper})
        endforeach()
    endforeach()

    add_library(${name} STATIC ${wrappers})
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_link_libraries(${name} PUBLIC Cellar::offload)
    # A kernel says `madd` where it wants fusing. A header may declare kernels that this source does not define.
    target_compile_options(${name} PRIVATE -O3 -ffp-contract=off -fno-math-errno -Wno-unused-function -Wno-psabi)
    # GCC would keep loaded vectors in registers from turn to turn of a loop, and then spill them.
    target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-predictive-commoning>)
    # Kernels are found by name as the program runs, so no symbol would draw them out of the archive.
    foreach(anchor ${anchors})
        target_link_options(${name} INTERFACE LINKER:--undefined=${anchor})
    endforeach()

    # Never built: it tells editors and linters how to read the sources themselves.
    if(CMAKE_EXPORT_COMPILE_COMMANDS)
        add_library(${name}_sources OBJECT EXCLUDE_FROM_ALL ${ARGN})
        target_link_libraries(${name}_sources PRIVATE ${name})
        target_include_directories(${name}_sources PRIVATE $<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>)
        target_compile_definitions(${name}_sources PRIVATE $<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>)
    endif()
endfunction()
