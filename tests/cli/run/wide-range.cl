// RUN: clast run %s v=zeros:4 --global=2 --offset=4294967295 | FileCheck %s
// CHECK: = 4294967295 4294967296 4294967295 4294967295

// RUN: not clast run %s v=zeros:4 --global=2 --offset=4294967295 -arch=spir 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NARROW
// NARROW: the range is past 32 bits

// RUN: clast %s -arch=spir64 -cl-arm-non-uniform-work-group-size -global-offset -o stored.spv
// RUN: clast run stored.spv v:ulong=zeros:4 --global=2 --offset=4294967295 | FileCheck %s

kernel void k(global ulong *v) {
  size_t item = get_global_id(0) - get_global_offset(0);
  v[item] = get_global_id(0);
  v[item + 2] = get_global_offset(0);
}
