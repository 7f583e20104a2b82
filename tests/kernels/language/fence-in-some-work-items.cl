/*!
[config]
name: Later work-items pass more fences than the first
clc_version_min: 12
kernel_name: count

[test]
name: one more fence for each eight
dimensions: 1
global_size: 32 0 0
local_size: 32 0 0
arg_in: 0 buffer int[4] 0 0 0 0
arg_out: 0 buffer int[4] 8 16 24 32
!*/

kernel void count(global int *counts)
{
    const int row = get_global_id(0) / 8;
    for (int round = 0; round <= row; ++round) {
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_inc(counts + row);
    }
}
