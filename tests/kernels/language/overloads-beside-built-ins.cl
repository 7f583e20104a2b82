/*!
[config]
name: A program's own overloads leave the built-in ones visible
clc_version_min: 12
kernel_name: mixed

[test]
name: one work-item
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer float[3] 4 9 -2.5
arg_out: 1 buffer float[7] 9 2 3 102.5 2.5 -3 -2
!*/

typedef struct { float low, high; } Interval;

float floor(float);

__attribute__((overloadable)) float max(float a, float b, float c) { return max(max(a, b), c); }

static __attribute__((overloadable)) Interval sqrt(Interval x)
{
    return (Interval){sqrt(x.low), sqrt(x.high)};
}

__attribute__((overloadable)) float fabs(float x) { return x < 0 ? 100 - x : x; }

kernel void mixed(global const float *in, global float *out)
{
    out[0] = max(in[0], in[1], in[2]);
    register Interval root = sqrt((Interval){in[0], in[1]});
    out[1] = rint(root.low);
    out[2] = rint(root.high);
    out[3] = fabs(in[2]);
    out[4] = fabs((float2)in[2]).y;
    out[5] = floor(in[2]);
    out[6] = rint(__builtin_cbrtf(-2 * in[0]));
}
