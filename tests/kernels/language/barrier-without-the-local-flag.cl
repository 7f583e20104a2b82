/*!
[config]
name: Every barrier orders local memory
clc_version_min: 12
kernel_name: mirror

[test]
name: one group
dimensions: 1
global_size: 64 0 0
local_size: 64 0 0
arg_out: 0 buffer int[64] repeat 126
!*/

kernel void mirror(global int *out)
{
    local int first[64], second[64];
    int id = get_local_id(0);
    first[id] = id;
    barrier(0);
    int sum = id + first[63 - id];
    second[id] = id;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[id] = sum + id + second[63 - id];
}
