/*!
[config]
name: Four shorts are reinterpreted as a long, with the first lane in its lowest bits
clc_version_min: 12
dimensions: 1
global_size: 2 0 0

[test]
name: in one cast
kernel_name: at_once
arg_in: 0 buffer ushort4[2] 0x1110 0x2221 0x3332 0x0443 0xffff 0x7fff 0 0x0ffe
arg_out: 1 buffer ulong[2] 0x0ccc999966663333 0x2ffd000480000000

[test]
name: by way of two ints
kernel_name: by_pairs
arg_in: 0 buffer ushort4[2] 0x1110 0x2221 0x3332 0x0443 0xffff 0x7fff 0 0x0ffe
arg_out: 1 buffer ulong[2] 0x0ccc999966663333 0x2ffd000480000000
!*/

kernel void at_once(global const ushort4 *in, global ulong *out)
{
    out[get_global_id(0)] = 3 * as_ulong(in[get_global_id(0)] + (ushort)1);
}

kernel void by_pairs(global const ushort4 *in, global ulong *out)
{
    ushort4 lanes = in[get_global_id(0)] + (ushort)1;
    out[get_global_id(0)] = 3 * as_ulong((uint2)(as_uint(lanes.lo), as_uint(lanes.hi)));
}
