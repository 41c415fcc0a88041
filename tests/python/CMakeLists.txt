# Each file of pytest's is one test of ctest's.
file(GLOB tests CONFIGURE_DEPENDS test_*.py ${PROJECT_SOURCE_DIR}/examples/python/test_*.py)
foreach(test ${tests})
    cmake_path(GET test STEM name)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${test})
    set_tests_properties(Python.${name} PROPERTIES TIMEOUT 300 LABELS python
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache")
endforeach()
