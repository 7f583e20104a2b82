/*!
[config]
name: Private arrays of a few kilobytes each, in a kernel and its helper, take 32 KB together
clc_version_min: 12
kernel_name: sums

[test]
name: each work-item has its own
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer int[4] 0 1 500 999
arg_out: 1 buffer int[4] 10 1118 556010 1110898
!*/

__attribute__((noinline)) int from_helper(int at, int seed)
{
    int own[3000];
    own[2999 - seed] = 4;
    own[at] = 1000 * seed;
    return own[seed] + own[2999 - at];
}

kernel void sums(global const volatile int *in, global int *out)
{
    const int id = get_global_id(0), seed = in[id];
    int first[1000], second[2000], third[2000];
    first[in[id]] = seed + 1;
    second[2 * in[id]] = 11 * seed + 2;
    third[1999 - in[id]] = 100 * seed + 3;
    const int *chosen = id == 1 ? first + in[id] : third + 1999 - in[id];
    out[id] = first[seed] + second[2 * seed] + third[1999 - seed] + from_helper(in[id], seed) -
              (*chosen == seed + 1 ? 4 : 0);
}
