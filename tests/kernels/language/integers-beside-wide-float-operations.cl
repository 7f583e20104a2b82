/*!
[config]
name: Integer code stays right in a kernel that also has 64-bit float operations
clc_version_min: 12
require_device_extensions: cl_khr_fp64
dimensions: 1
global_size: 1 0 0

[test]
name: bit counts, saturation, a three-way comparison and a shifted sign
kernel_name: integers
arg_in: 0 buffer uchar[3] 0xf1 200 100
arg_in: 1 buffer ulong[2] 0x4000000500000007 0x200000009
arg_in: 2 buffer float[2] 2.25 1.0e10
arg_out: 3 buffer ulong[6] 5 255 0x40000002fffffffe 1 0 6
arg_out: 4 buffer double[4] 1.5 4.0 10000000000.0 2.0

[test]
name: zeros, infinities, the extremes and a NaN become doubles
kernel_name: widen
arg_in: 0 buffer uint[8] 0 0x80000000 0x7f800000 0xff800000 0x00800000 0xff7fffff 0x3fc00001 \
    0x7fc00000
arg_out: 1 buffer ulong[8] 0 0x8000000000000000 0x7ff0000000000000 0xfff0000000000000 \
    0x3810000000000000 0xc7efffffe0000000 0x3ff8000020000000 1

[test]
name: conversions to integers truncate, and narrower ones keep the low bits
kernel_name: truncate
arg_in: 0 buffer double[4] -2147483648.75 4294967295.5 -0.75 -9007199254740994.0
arg_in: 1 buffer float[1] 4294967808.0
arg_out: 2 buffer long[5] -2147483648 4294967295 0 -9007199254740994 512
!*/

kernel void integers(global const uchar *bytes, global const ulong *longs, global const float *in,
                     global ulong *out, global double *reals)
{
    out[0] = popcount(bytes[0]);
    out[1] = add_sat(bytes[1], bytes[2]);
    out[2] = sub_sat(longs[0], longs[1]);
    out[3] = (ulong)(longs[0] > longs[1]) - (ulong)(longs[0] < longs[1]);
    out[4] = (long)(longs[0] << 1) > 0;
    out[5] = (longs[1] & 1) * 6;

    const double x = in[0];
    reals[0] = sqrt(x);
    reals[1] = 9 / x;
    reals[2] = (long)in[1];
    reals[3] = (int)x;
}

kernel void widen(global const float *in, global ulong *out)
{
    for (int i = 0; i < 7; ++i)
        out[i] = as_ulong((double)in[i]);
    out[7] = as_ulong((double)in[7]) << 1 > 0xffe0000000000000;
}

kernel void truncate(global const double *doubles, global const float *floats, global long *out)
{
    out[0] = (int)doubles[0];
    out[1] = (uint)doubles[1];
    out[2] = (uchar)doubles[2];
    out[3] = (long)doubles[3];
    out[4] = (uint)(ulong)floats[0];
}
