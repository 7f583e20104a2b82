/*!
[config]
name: The quotient or remainder of a vector keeps its lanes in a longer vector
clc_version_min: 12
kernel_name: widen

[test]
name: Signed and unsigned, wide and narrow
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[4] 101 87 -33 -9
arg_in: 1 int 2
arg_out: 2 buffer int[20] 20 21 0 0  3 1 0 0  -6 -2 0 0  -3 -1 0 0  14 29 0 0
!*/

kernel void widen(global const int2 *in, int rounds, global int4 *out)
{
    uint3 quotient = 0, remainder = 0;
    quotient.xy = as_uint2(in[0]) / (uint2)(5, 4);
    remainder.xy = (as_uint2(in[0]) % (uint2)(5, 4)).yx;
    out[0] = (int4)(as_int3(quotient), 0);
    out[1] = (int4)(as_int3(remainder), 0);

    int4 whole = 0, rest = 0;
    uchar4 narrow = 0;
    for (int i = 0; i < rounds; ++i) {
        whole.xy = in[1] / (int2)(5, 4);
        rest.xy = in[1] % (int2)(5, 4);
        narrow.xy = convert_uchar2(in[0]) / (uchar2)(7, 3);
        out[2] = whole;
        out[3] = rest;
        out[4] = convert_int4(narrow);
    }
}
