/*!
[config]
name: Arithmetic is not regrouped across a volatile variable
clc_version_min: 12
build_options: -cl-fast-relaxed-math
dimensions: 1
global_size: 1 0 0

[test]
name: a variable
kernel_name: variable
arg_in: 0 buffer float[2] 100000000 1
arg_out: 1 buffer float[1] 0

[test]
name: a constant
kernel_name: addend
arg_in: 0 buffer float[1] 2.6
arg_out: 1 buffer float[1] 3

[test]
name: its bits, in a function that is not inlined
kernel_name: call
arg_in: 0 buffer float[2] 100000000 1
arg_out: 1 buffer float[1] 0

[test]
name: a vector in local memory
kernel_name: shared
arg_in: 0 buffer float[2] 100000000 1
arg_out: 1 buffer float[1] 0
!*/

kernel void variable(global const float *in, global float *out)
{
    float a = in[0];
    volatile float sum = a + in[1];
    *out = sum - a;
}

kernel void addend(global const float *in, global float *out)
{
    volatile float large = 12582912.f;
    *out = (*in + large) - large;
}

__attribute__((noinline)) static float hide(float x)
{
    volatile int bits = as_int(x);
    return as_float(bits);
}

kernel void call(global const float *in, global float *out)
{
    float a = in[0];
    *out = hide(a + in[1]) - a;
}

kernel void shared(global const float *in, global float *out)
{
    volatile local float2 sum;
    float a = in[0];
    sum = a + in[1];
    *out = sum.y - a;
}
