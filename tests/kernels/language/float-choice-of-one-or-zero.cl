/*!
[config]
name: A choice between one and a zero of the other sign keeps that sign
clc_version_min: 12
kernel_name: choose

[test]
name: Each choice gives its zero
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[2] 0 1
arg_in: 1 buffer int[1] 0
arg_out: 2 buffer uint[15] 0 0 0x80000000 0x80000000 0 0 0 0 0x80000000 0 0 0 0 0 0
!*/

__attribute__((noinline)) float pick(int first, float a, float b) { return first ? a : b; }

kernel void choose(global const int *in, global int *count, global float *out)
{
    int no = in[0], yes = in[1];
    out[0] = no ? -1.0f : 0.0f;
    out[1] = yes ? 0.0f : -1.0f;
    out[2] = no ? 1.0f : -0.0f;
    out[3] = yes ? -0.0f : 1.0f;
    vstore2(convert_float2((int2)(no, yes) == (int2)(5, 7)), 2, out);
    out[6] = (float)-(no > 3);
    float merged = 0.0f;
    if (no > 1) {
        atomic_inc(count);
        merged = -1.0f;
    }
    out[7] = merged;
    out[8] = pick(no > 2, 1.0f, -0.0f);
    out[9] = pick(no > 5, -1.0f, 0.0f);
    out[10] = (float)(no > 4 ? -1 : 0);
    ((global uint *)out)[11] = no > 6 ? 0xbf800000 : 0;
    out[12] = convert_float4((uchar4)(no) > (uchar4)(1, 2, 3, 4)).y;
    float4 alternating = (float4)(0.0f, -1.0f, 0.0f, -1.0f), axis = 0.0f;
    out[13] = alternating[no];
    axis[yes] = -1.0f;
    out[14] = axis.z;
}
