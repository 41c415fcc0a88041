# Seeded samples. `make conformance` runs everything.
function(conformance_sample name script)
    add_test(NAME Conformance.${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} --build ${PROJECT_BINARY_DIR} --jobs 1 ${ARGN})
    set_tests_properties(Conformance.${name} PROPERTIES TIMEOUT 900 LABELS conformance)
endfunction()

conformance_sample(GccTortureSample torture.py --sample 200)
conformance_sample(CsmithSample random_programs.py --count 20)
conformance_sample(KernelsSample random_kernels.py --count 21)
