/*!
[config]
name: Every work-item reads the same few elements of a local array
clc_version_min: 12
kernel_name: weigh

[test]
name: five weights
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0
arg_in: 1 buffer int[8] 1 10 100 1000 10000 0 0 0
arg_out: 0 buffer int[8] 54320 54321 54322 54323 54324 54325 54326 54327
!*/

kernel void weigh(global int *out, global const int *in)
{
    local int weights[8];
    const int i = get_local_id(0);
    weights[i] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = i * weights[0] + 2 * weights[1] + 3 * weights[2] + 4 * weights[3] + 5 * weights[4];
}
