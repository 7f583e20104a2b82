/*!
[config]
name: An index with a constant term may be negative, and an unsigned or narrow one may wrap
clc_version_min: 12
kernel_name: neighbours

[test]
name: around the middle of a buffer
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[8] 10 11 12 13 14 15 16 17
arg_in: 1 int -2
arg_out: 2 buffer int[8] 11 13 16 15 11 10 13 12
!*/

kernel void neighbours(global const int *in, int i, global int *out)
{
    global const int *middle = in + 4;
    out[0] = middle[i - 1];
    out[1] = middle[i + 1];
    out[2] = middle[i + 7 - 3];
    out[3] = middle[(long)(i + 1) + 2];
    out[4] = in[(uint)i + 3];
    out[5] = in[(uchar)((uchar)i + 2)];
    out[6] = in[(size_t)i + 5];
    out[7] = middle[(i * 2) | 2];
}
