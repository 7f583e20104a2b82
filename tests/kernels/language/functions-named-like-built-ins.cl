/*!
[config]
name: Kernels and plain functions named like the built-ins that they call
clc_version_min: 10
dimensions: 1
global_size: 1 0 0

[test]
name: a kernel
kernel_name: sign
arg_in: 0 buffer float[1] -4
arg_out: 1 buffer float[1] -1

[test]
name: a kernel that is declared first
kernel_name: exp
arg_in: 0 buffer float[1] 0
arg_out: 1 buffer float[1] 1

[test]
name: plain functions
kernel_name: barrier
arg_in: 0 buffer float[1] 3
arg_out: 1 buffer float[5] 18 3 1 103 -1
!*/

kernel void exp(global float *in, global float *out);
kernel void sign(global float *in, global float *out) { *out = sign(*in); }
kernel void exp(global float *in, global float *out) { *out = exp(*in); }

typedef struct { float2 v; } Pair;
float dot(Pair a, Pair b) { return dot(a.v, b.v); }
static float fabs(global float *p) { return fabs(-*p); }
float clamp(float x) { return clamp(x, 0.0f, 1.0f); }
// This one replaces the built-in, whatever the arguments' types.
float step(float a, float b) { return 100 * a + b; }

kernel void barrier(global float *in, global float *out)
{
    Pair pair = {(float2)(*in)};
    out[0] = dot(pair, pair);
    out[1] = fabs(in);
    out[2] = clamp(*in);
    out[3] = step(1, *in);
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[4] = -*in;
    sign(out + 4, out + 4);
}
