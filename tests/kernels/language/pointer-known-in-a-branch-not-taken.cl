/*!
[config]
name: Accesses at null and at other wild addresses, in branches that are not taken
clc_version_min: 12
dimensions: 1
global_size: 2 0 0

[test]
name: constant addresses
kernel_name: constants
arg_out: 0 buffer int[2] 6 6
arg_in: 1 buffer int[2] 5 6
arg_in: 2 int 0

[test]
name: an address that all work-items share
kernel_name: shared
arg_out: 0 buffer int[2] 1 1
arg_in: 1 buffer int[2] 5 6
arg_in: 2 int 0x7000001
!*/

kernel void constants(global int *out, global int *in, int which)
{
    global int *none = 0;
    int value = in[1];
    if (in == none)
        value = in[1] + 1;
    if (which == 1)
        value = *(volatile global int *)none;
    if (which == 2)
        atomic_inc(none + 4);
    if (which == 3)
        ((global int4 *)none)[1] = value;
    out[get_global_id(0)] = value;
}

kernel void shared(global int *out, global const int *in, int index)
{
    for (int round = 0; round < index % 3; ++round)
        out[round] = index > 1 ? 1 : in[index * 4096L];
}
