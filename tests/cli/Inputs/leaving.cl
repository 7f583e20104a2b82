// Subgroup operations before a `break` and after a loop, for an optimizer to move.
#define MINE (sub_group_broadcast_first(key) == key)
#define COUNT sub_group_non_uniform_reduce_add(1)

kernel void k(global const int *keys, global int *out)
{
    int key = keys[get_global_id(0)];
    out += get_global_id(0);
    for (;;)
        if (MINE) { out[0] = COUNT; break; }
    out[8] = sub_group_reduce_add(1);
    for (int i = 0; i < get_local_size(0); ++i)
        if (keys[i] == key) { out[4] = COUNT; break; }
    out[12] = COUNT;
    while (keys[key] == 1)
        ++key;
    out[16] = COUNT;
}
