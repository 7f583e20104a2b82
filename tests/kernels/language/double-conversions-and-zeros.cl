/*!
[config]
name: Doubles round in conversions, and keep the sign of a zero
clc_version_min: 12
require_device_extensions: cl_khr_fp64
kernel_name: doubles
dimensions: 1
global_size: 1 0 0

[test]
name: 2^60 + 1, -0.5, -2.5 and 1 + 2^-40
arg_in: 0 buffer long[2] 1152921504606846977 0
arg_in: 1 buffer ulong[3] 0xbfe0000000000000 0xc004000000000000 0x3ff0000000001000
arg_out: 2 buffer ulong[7] 1152921504606846976 0 0xc000000000000000 0xc000000000000000 \
    0x3ff0000000000000 0x8000000000000000 0
!*/

kernel void doubles(global const long *integers, global const double *in, global ulong *out)
{
    out[0] = (long)(double)integers[0];
    out[1] = as_ulong((double)(long)in[0]);
    out[2] = as_ulong((double)(long)in[1]);
    out[3] = as_ulong((double)(int)in[1]);
    out[4] = as_ulong((double)(float)in[2]);
    out[5] = as_ulong(0.0 * in[1]);
    out[6] = as_ulong(integers[1] ? -1.0 : 0.0);
}
