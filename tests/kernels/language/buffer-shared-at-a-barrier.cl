/*!
[config]
name: A work-group hands values on through a buffer
clc_version_min: 12
kernel_name: rotate_left

[test]
name: three steps of 33 among 96 work-items
dimensions: 1
global_size: 96 0 0
local_size: 96 0 0
arg_in: 0 buffer int[96] repeat 0
arg_out: 1 buffer int[96] repeat 6
!*/

kernel void rotate_left(global int *cells, global int *out)
{
    const int i = get_local_id(0);
    int value = i;
    for (int step = 0; step < 3; ++step) {
        cells[i] = value + 1;
        barrier(CLK_GLOBAL_MEM_FENCE);
        value = cells[(i + 33) % 96];
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    out[i] = value - (i + 3) % 96 + 3;
}
