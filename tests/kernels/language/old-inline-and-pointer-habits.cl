/*!
[config]
name: What older compilers let pass
clc_version_min: 10
build_options: -cl-std=CL1.1
kernel_name: old

[test]
name: one work-item
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[2] 7 1065353216
arg_out: 1 buffer int[6] 14 21 28 1 1 7
!*/

inline int twice(int x) { return 2 * x; }
extern inline int thrice(int x) { return 3 * x; }
__attribute__((noinline)) inline int four_times(int x) { return 4 * x; }
int truncated(global float *value) { return *value; }

kernel void old(global int *in, global int *out)
{
    out[0] = twice(in[0]);
    out[1] = thrice(in[0]);
    out[2] = four_times(in[0]);
    out[3] = truncated(in + 1);
    out[4] = 0 < in[0] < 2;
    size_t address = in;
    global int *again = address;
    out[5] = *again;
}
