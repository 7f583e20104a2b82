# Every .cl file below this folder is a test in the format of piglit's cl-program-tester, and runs
# in each mode. A line `// Not in mode: NAME (reason)` leaves one out.

find_program(PIGLIT_PROGRAM_TESTER cl-program-tester
  PATHS /usr/lib/*/piglit/bin /usr/lib/piglit/bin REQUIRED)

set(modes default O0 physical stored spirv)
set(default_environment)
set(O0_environment CLAST_OPTIONS=-O0)
# As on NVIDIA.
set(physical_environment "CLAST_OPTIONS=-physical-storage-buffers --expand-wide-float-operations\
 --limit-private-memory --merge-fixed-local-loads --narrow-coherence")
# As a module for an unknown device is: its workarounds, and no float facts from the probes.
set(table ${PROJECT_SOURCE_DIR}/src/options/workaround_table.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} workarounds REGEX "\", On, ")
list(TRANSFORM workarounds REPLACE ".*\"(.*)\".*" "--\\1")
list(JOIN workarounds " " stored_options)
foreach(type float double)
  string(APPEND stored_options " --features=+${type}-denormals,-${type}-fused-fma"
    ",-${type}-exact-divide,-${type}-exact-sqrt,-${type}-accurate-exp2")
endforeach()
set(stored_environment
  "CLAST_OPTIONS=${stored_options} --drop-fences=false -physical-storage-buffers=false")
# By way of Kernel-flavour SPIR-V and clCreateProgramWithIL.
set(spirv_environment LD_PRELOAD=${CLAST_SANITIZER_RUNTIME}:$<TARGET_FILE:clast_through_spirv>
  "CLAST_TEST_TRANSLATOR=$<TARGET_FILE:clast> --target=opencl -arch=spir64 --validate")
if(CLAST_SWIFTSHADER)
  list(APPEND modes minimal)
  set(minimal_environment ${CLAST_MINIMAL_DEVICE})
endif()

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(case IN LISTS cases)
  set(file ${CMAKE_CURRENT_SOURCE_DIR}/${case})
  file(STRINGS ${file} exclusions REGEX "^// Not in mode: ")
  string(REGEX REPLACE "\\.cl$" "" stem ${case})
  foreach(mode IN LISTS modes)
    if(exclusions MATCHES "mode: ${mode} ")
      continue()
    endif()
    set(name kernels/${mode}/${stem})
    clast_driver_test(${name} ENVIRONMENT LD_PRELOAD=${CLAST_SANITIZER_RUNTIME} ${${mode}_environment}
      COMMAND ${PIGLIT_PROGRAM_TESTER} ${file})
    # The tester reports success for whatever it skips, as it does everything without a driver. Only
    # a required extension that the device lacks is a reason.
    set_property(TEST ${name} APPEND PROPERTY FAIL_REGULAR_EXPRESSION
      ": \"skip\"" "cannot be preloaded")
    set_tests_properties(${name} PROPERTIES
      SKIP_REGULAR_EXPRESSION "Skipping device [^\n]* because extension")
  endforeach()
endforeach()
