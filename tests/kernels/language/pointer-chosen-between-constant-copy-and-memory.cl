/*!
[config]
name: A pointer is chosen between an initialized private array and one that is loaded
clc_version_min: 12
kernel_name: choose

[test]
name: each choice
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer int[4] 0 1 0 1
arg_in: 1 int 3
arg_out: 2 buffer int[4] 66 21 66 21
!*/

kernel void choose(global const int *flags, int count, global int *out)
{
    const uint id = get_global_id(0);
    int fixed[4] = {5, 7, 9, 11};
    int varying[4] = {id & 1, 10 * count, 12 * count, 0};
    int *stored[2] = {0, varying};
    int *loaded = stored[count & 1];
    int sum = 0;
    for (int i = 0; i < count; ++i)
        sum += *(flags[id] ? fixed + i : loaded + i);
    out[id] = sum;
}
