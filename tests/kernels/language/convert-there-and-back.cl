/*!
[config]
name: A conversion to another type and back still rounds
clc_version_min: 12
dimensions: 1
global_size: 1 0 0

[test]
name: Integers through float
kernel_name: through_float
arg_in: 0 buffer int[1] 16777217
arg_in: 1 buffer long[1] 1152921504606846977
arg_out: 2 buffer long[7] 16777216 16777216 16777216 16777216 \
    1152921504606846976 1152921504606846976 1152921504606846976

[test]
name: Floats through integers
kernel_name: through_integers
arg_in: 0 buffer float[2] -0.5 -2.5
arg_out: 1 buffer uint[3] 0 0 0xc0000000
!*/

kernel void through_float(global const int *narrow, global const long *wide, global long *out)
{
    out[0] = (int)(float)*narrow;
    out[1] = (uint)(float)(uint)*narrow;
    out[2] = (uint)(float)*narrow;
    out[3] = convert_int_sat((float)*narrow);
    out[4] = (long)(float)*wide;
    out[5] = (ulong)(float)(ulong)*wide;
    out[6] = convert_long_sat((float)*wide);
}

kernel void through_integers(global const float *in, global float *out)
{
    out[0] = (float)(int)in[0];
    out[1] = (float)(long)in[0];
    out[2] = (float)(int)in[1];
}
