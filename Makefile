# Short names for CMake's presets. Each target first installs the packages that it needs and lacks.

.PHONY: all demo test conformance bench lint clean configured runnable
.NOTPARALLEL:

all: configured
	cmake --build --preset default

demo: runnable
	@python3 benchmarks/demo.py

test: all
	ctest --preset default
	cmake --workflow --preset address
	cmake --workflow --preset thread
	ctest --preset thread-programs

conformance: all
	tests/conformance/torture.py
	tests/conformance/random_programs.py
	tests/conformance/random_kernels.py

bench: runnable
	@scripts/install-packages bench python
	cmake -B build --log-level=WARNING
	cmake --build build --target offload_benchmarks ps3_sdk python_packages synth_emit
	@python3 benchmarks/bench.py $(ARGS)

# clang-tidy needs the files that the build generates.
lint: all
	@scripts/install-packages lint
	scripts/lint

clean:
	rm -rf build

configured:
	@scripts/install-packages build test python
	cmake --preset default --log-level=WARNING

# Only `cellar` and the SPU programs, which need none of the packages for tests.
runnable:
	@scripts/install-packages build
	@test -f build/build.ninja || cmake --preset default --log-level=WARNING -DCELLAR_TESTS=OFF
	cmake --build build --target cellar spu_programs ppu_libspe2
