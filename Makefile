# Shortcuts around CMake. Each first installs the Debian packages that it needs and that are missing.
BUILD ?= build
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 600
MESA_ROOT ?= /
SMALL_DEVICES ?= adreno-740 apple-m1 mali-g610 powervr-bxs radeon-integrated raspberry-pi-5

.PHONY: build demo test lint bench vendors small-devices random csmith fuzz sanitize install deb deb-arm64 clean configure build-all
.NOTPARALLEL:

build: configure
	cmake --build $(BUILD)

configure:
	@tools/install-packages
	@test -f $(BUILD)/build.ninja || cmake -S . -B $(BUILD) -G Ninja -DCLAST_BUILD_TESTS=OFF

# With the tests, tools and benchmarks.
build-all:
	@tools/install-packages test
	cmake -S . -B $(BUILD) -G Ninja -DCLAST_BUILD_TESTS=ON
	cmake --build $(BUILD)

demo: build
	$(BUILD)/bin/clast run examples/julia.cl c=-0.7269,0.1889 picture=zeros:1280x720 \
	  --save picture=$(BUILD)/julia.png

test: build-all
	ctest --test-dir $(BUILD) --parallel "$$(nproc)" --output-on-failure

lint: build-all
	@tools/install-packages lint
	tools/lint $(BUILD)

# Clast beside the best other OpenCL driver that is installed.
bench: build-all
	mkdir -p $(BUILD)/vendors
	cp $(wildcard /etc/OpenCL/vendors/*.icd) $(BUILD)/vendors 2>/dev/null || true
	cp $(BUILD)/icd/clast.icd $(BUILD)/vendors
	OCL_ICD_VENDORS="$(abspath $(BUILD))/vendors" $(BUILD)/bin/clast-bench $(BENCH_OPTIONS)

# Other vendors' drivers compile the kernels, without their hardware.
vendors: build-all
	tools/vendors/run --build="$(BUILD)" --root="$(MESA_ROOT)" $(VENDOR_OPTIONS)

# The tests of values, with no more features and limits than each of these devices has.
small-devices: build-all
	for device in $(SMALL_DEVICES); do \
	  echo "As $$device:" && CLAST_SMALL_DEVICE=$$device VK_ADD_LAYER_PATH="$(abspath $(BUILD))/layer" \
	  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation:VK_LAYER_CLAST_testing \
	  ctest --test-dir $(BUILD) --parallel "$$(nproc)" --output-on-failure \
	    -R '^(kernels/default/.*|builtins|images|opencl)$$' || exit; \
	done

# FUZZERS names some of those in tests/fuzz; by default all run.
fuzz: build
	@tools/install-packages fuzz
	cmake -S . -B $(BUILD)-fuzz -G Ninja -DCLAST_BUILD_TESTS=OFF -DCLAST_FUZZ=ON
	cmake --build $(BUILD)-fuzz --target $(or $(FUZZERS:%=fuzz-%),fuzzers)
	tests/fuzz/run $(BUILD)/bin/clast $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZERS)

sanitize:
	@tools/install-packages test
	@tools/install-packages fuzz
	tools/sanitize $(BUILD)-sanitize

# The long campaigns of docs/testing.md.
random: build-all
	OCL_ICD_VENDORS="$(abspath $(BUILD))/icd" $(BUILD)/bin/clast-random --count=10000 --jobs="$$(nproc)"

csmith: build-all
	OCL_ICD_VENDORS="$(abspath $(BUILD))/icd" $(BUILD)/bin/clast-random --csmith=$(BUILD)/csmith \
	  --count=1000 --jobs="$$(nproc)"

install: build
	cmake --install $(BUILD) --prefix "$(PREFIX)" --strip

deb: build
	cd $(BUILD) && cpack

# Cross-compiled. QEMU runs the tools that the build makes for itself.
deb-arm64:
	@tools/install-packages arm64
	tools/unpack-sysroot arm64 $(BUILD)-arm64/sysroot
	cmake -S . -B $(BUILD)-arm64 -G Ninja --toolchain cmake/Arm64.cmake -DCLAST_BUILD_TESTS=OFF \
	  -DCMAKE_SYSROOT="$(abspath $(BUILD))-arm64/sysroot"
	cmake --build $(BUILD)-arm64
	cd $(BUILD)-arm64 && cpack

clean:
	rm -rf "$(BUILD)"
