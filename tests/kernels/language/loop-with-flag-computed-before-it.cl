/*!
[config]
name: A flag takes one earlier value in a loop's first round and another in the rest
clc_version_min: 12
kernel_name: flags

[test]
name: All four pairs of values
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer int[4] 0 1 2 3
arg_in: 1 int 3
arg_out: 2 buffer int[16] 0 0 0 0  4 4 1 4  3 3 0 3  7 7 3 7
!*/

kernel void flags(global const int *in, int rounds, global int *out)
{
    int n = in[get_global_id(0)];
    out += 4 * get_global_id(0);
    bool first = n & 1, later = n > 1;

    int bits = 0;
    bool flag = first;
    for (int i = 0; i < rounds; ++i, flag = later)
        bits = 2 * bits + flag;
    out[0] = bits;

    out[1] = 0;
    flag = first;
    for (int i = 0; i < rounds; ++i, flag = later)
        if (flag)
            atomic_add(out + 1, 4 >> i);

    int count = 0;
    for (flag = first; flag && count < rounds; flag = later)
        ++count;
    out[2] = count;

    int2 lanes = 0, mask = (int2)(n & 1, n) > (int2)(0, 9), next = (int2)(n, n) > (int2)(1, 9);
    for (int i = 0; i < rounds; ++i, mask = next)
        lanes = 2 * lanes + select((int2)0, (int2)1, mask);
    out[3] = lanes.x + lanes.y;
}
