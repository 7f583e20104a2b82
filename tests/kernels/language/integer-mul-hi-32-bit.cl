/*!
[config]
name: High halves of 32-bit products, in a program without 64-bit values
clc_version_min: 12
kernel_name: multiply

[test]
name: the largest operands, and negative ones
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer uint[2] 0xffffffff 0x80000000
arg_out: 1 buffer uint[4] 0xfffffffe 0 0x40000000 0x40000000
!*/

kernel void multiply(global const uint *in, global uint2 *out)
{
    const uint x = in[get_global_id(0)];
    out[get_global_id(0)] = (uint2)(mul_hi(x, x), mul_hi((int)x, (int)x));
}
