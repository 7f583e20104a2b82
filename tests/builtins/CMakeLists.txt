clast_gtest(builtins DEPENDS clast_compiler clast_ir clast_runtime clast_llvm_archives)
target_compile_definitions(builtins_tests PRIVATE CLAST_CLANG="${CLAST_CLANG}"
  CLAST_KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels"
  CLAST_OPENCL_HEADER="${CLAST_LLVM_ROOT}/lib/clang/22/include/opencl-c.h")

clast_driver_test(builtins/accuracy COMMAND clast-ulp --samples=5000)
# As for a GPU, whose divide and square root are approximate.
set(inexact -float-exact-divide,-float-exact-sqrt,-double-exact-divide,-double-exact-sqrt)
clast_driver_test(builtins/correct-rounding COMMAND clast-ulp --samples=100000
  "--options=--features=${inexact} -cl-fp32-correctly-rounded-divide-sqrt" "x / y" sqrt)
clast_driver_test(builtins/scaled-divide COMMAND clast-ulp --samples=20000 --type=float
  "--options=--features=${inexact}" "x / y" sqrt)
clast_driver_test(builtins/expanded-doubles COMMAND clast-ulp --samples=5000 --type=double
  --options=--expand-wide-float-operations)

# On a device that flushes denormals. The cache would keep that finding for the real one.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(flushing ${CLAST_WITH_LAYER} CLAST_FLUSH_DENORMALS=1 CLAST_CACHE=0 CLAST_DEVICE=0
    VK_ICD_FILENAMES=${CLAST_LAVAPIPE} VK_DRIVER_FILES=${CLAST_LAVAPIPE})
  clast_driver_test(builtins/flushing ENVIRONMENT ${flushing}
    COMMAND builtins_tests --gtest_brief=1 --gtest_filter=*Denormals*)
  clast_driver_test(builtins/flushing-accuracy ENVIRONMENT ${flushing}
    COMMAND clast-ulp --samples=5000 --type=double)
endif()
