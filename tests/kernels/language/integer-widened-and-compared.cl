/*!
[config]
name: An int that is widened and compared with a constant keeps its sign
clc_version_min: 12
kernel_name: compare

[test]
name: both signs
dimensions: 1
global_size: 3 0 0
arg_in: 0 buffer int[3] 1001 -13 -7
arg_out: 1 buffer long[9] 0 0 1001 1 1 13 1 0 7
!*/

kernel void compare(global const int *in, global long *out)
{
    size_t id = get_global_id(0);
    long x = in[id];
    out[3 * id] = x < 0;
    out[3 * id + 1] = x < -8;
    out[3 * id + 2] = x < 0 ? -x : x;
}
