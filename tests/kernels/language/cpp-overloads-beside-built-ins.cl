/*!
[config]
name: C++ for OpenCL: overloads and templates with the names of built-ins
clc_version_min: 12
build_options: -cl-std=CLC++
kernel_name: mixed

[test]
name: one work-item
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer float[3] 4 9 -2.5
arg_out: 1 buffer float[6] 2.5 -1 -2.5 4 -3 7
!*/

struct Dual {
    float value, slope;
    Dual(float value, float slope = 0) : value(value), slope(slope) {}
};

Dual fabs(Dual x) { return {fabs(x.value), x.slope * sign(x.value)}; }

template <class T> T min(T a, T b, T c) { return min(min(a, b), c); }

namespace duals {
Dual floor(Dual x) { return ::floor(x.value) + 10; }
}
using namespace duals;

kernel void mixed(global const float *in, global float *out)
{
    Dual size = fabs(Dual(in[2], 1));
    out[0] = size.value;
    out[1] = size.slope;
    out[2] = min(in[0], in[1], in[2]);
    out[3] = min(in[0], in[1]);
    out[4] = floor(in[2]);
    out[5] = floor(Dual(in[2])).value;
}
