/*!
[config]
name: Private arrays are filled from a buffer, and only some elements can be read
clc_version_min: 12
kernel_name: sample

[test]
name: strides of two and four
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer char[8] 10 11 12 13 14 15 16 17
arg_out: 1 buffer int[4] 10 13 13 17
!*/

kernel void sample(global const char *in, global int *out)
{
    const uint id = get_global_id(0);
    char first[3] = {in[id], in[id + 1], in[id + 2]};
    out[2 * id] = first[2 * (in[id] & 1)];
    char second[8];
    for (int i = 0; i < 8; ++i)
        second[i] = in[i];
    out[2 * id + 1] = second[3 + 4 * (id & 1)];
}
