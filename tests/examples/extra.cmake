add_dependencies(examples_test cellar spu_programs)
target_compile_definitions(examples_test PRIVATE MANDELBROT="${PROJECT_BINARY_DIR}/examples/mandelbrot/mandelbrot.elf")
