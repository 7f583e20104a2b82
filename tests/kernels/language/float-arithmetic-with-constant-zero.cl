/*!
[config]
name: A constant zero keeps NaN and the sign of zero
clc_version_min: 12
kernel_name: zeros

[test]
name: -0, 5, NaN and infinity
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer uint[4] 0x80000000 0x40a00000 0x7fc00000 0x7f800000
arg_out: 1 buffer uint[16] \
    0 0 0x7fc00000 0x7fc00000 0x80000000 0 0x7fc00000 0x80000000 0x7fc00000 0x41200000 0x7fc00000 \
    0 0x80000000 0x80000000 0x7fc00000 0
!*/

uint bits(float x) { return isnan(x) ? 0x7fc00000 : as_uint(x); }

kernel void zeros(global const float *in, global uint *out)
{
    float minus_zero = in[0], five = in[1], not_a_number = in[2], infinity = in[3];
    out[0] = bits(minus_zero + 0.0f);
    out[1] = bits(minus_zero * five + 0.0f);
    out[2] = bits(not_a_number * 0.0f);
    out[3] = bits(infinity * 0.0f);
    out[4] = bits(-five * 0.0f);
    out[5] = bits(0.0f - fabs(minus_zero));
    out[6] = bits(0.0f / not_a_number);
    out[7] = bits(0.0f / -five);
    out[8] = bits(not_a_number * 0.0f + five);
    float2 lanes = (float2)(five, infinity) * (float2)(2.0f, 0.0f);
    out[9] = bits(lanes.x);
    out[10] = bits(lanes.y);
    out[11] = bits(fma(minus_zero, five, 0.0f));
    out[12] = bits(fmax(-five, -0.0f));
    out[13] = bits(fmin(five, -0.0f));
    out[14] = bits(infinity * clamp(-1.0f, 0.0f, 1.0f));
    out[15] = bits(step(0.5f, five) - 1.0f);
}
