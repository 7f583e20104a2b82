/*!
[config]
name: An index into a private array keeps its value when another starts from it
clc_version_min: 12
kernel_name: revisit

[test]
name: After a branch, in a loop, and where the index is a minimum
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer int[8] 10 11 12 13 14 15 16 17
arg_in: 1 buffer int[1] 0
arg_in: 2 int 3
arg_out: 3 buffer int[8] 10 10 132 10  11 -1 144 -1
!*/

kernel void revisit(global const int *in, global int *count, int three, global int *out)
{
    int table[8], other[8];
    for (int i = 0; i < 8; ++i)
        table[i] = other[i] = in[i];
    uint own = get_global_id(0) & 7, target = own;
    out += 4 * get_global_id(0);

    out[0] = table[own];
    if (get_global_id(0) == 0)
        target = (atomic_inc(count) + three) & 7;
    table[target] = -1;
    out[1] = table[own];

    for (uint place = own, next; place < own + three; place = next) {
        int old = other[place];
        next = place + 1;
        other[place] = 4 * old;
    }
    out[2] = other[own] + other[own + 1] + other[own + 2];

    uint least = min((uint)get_global_id(0), 7u);
    target = least;
    atomic_add(count, 8 * table[least]);
    if (get_global_id(0) == 0)
        target = 4 + (atomic_inc(count) & 1);
    table[target] = -1;
    out[3] = table[least];
}
