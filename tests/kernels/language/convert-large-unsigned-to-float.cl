/*!
[config]
name: A uint of 2^31 or more rounds once on its way to a float
clc_version_min: 12
kernel_name: convert

[test]
name: just above and just below a tie
dimensions: 1
global_size: 3 0 0
arg_in: 0 buffer uint[3] 0xc0000081 0xc000017f 0xffffffff
arg_out: 1 buffer uint[3] 0x4f400001 0x4f400001 0x4f800000
!*/

kernel void convert(global const uint *in, global uint *out)
{
    out[get_global_id(0)] = as_uint((float)in[get_global_id(0)]);
}
