/*!
[config]
name: A value loaded in an inner loop outlives it, when both loops end at different times
clc_version_min: 12
kernel_name: nested

[test]
name: Odd work-items leave the inner loop first
dimensions: 1
global_size: 4 0 0
local_size: 2 0 0
arg_in: 0 buffer uint[8] 161 0 127 0 235 0 155 0
arg_in: 1 buffer uint[4] 1 2 2 1
arg_in: 2 buffer uint[4] 0 0 0 0
arg_out: 2 buffer uint[4] 161 254 470 155
!*/

__attribute__((noinline)) uint count_up_to(global uint *limit)
{
    for (uchar i = 0; i < (uchar)*limit; ++i)
        atomic_inc(limit + 1);
    return *limit;
}

__attribute__((noinline)) uint wait_for(global uint *limit)
{
    for (uchar i = 0; i < (uchar)*limit; ++i) {
    }
    return *limit;
}

kernel void nested(global uint *limits, global const uint *rounds, global uint *out)
{
    size_t id = get_global_id(0);
    for (uint round = 0; round < rounds[id]; ++round)
        out[id] += min(count_up_to(limits + 2 * id), wait_for(limits + 2 * id));
}
