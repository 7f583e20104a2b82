/*!
[config]
name: A function stores what it loads in a variable of a loop that work-items leave apart
clc_version_min: 12
kernel_name: search

[test]
name: four neighbours
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[8] 10 11 15 12 1 2 3 14
arg_out: 1 buffer uint[4] 15 15 15 14
!*/

__attribute__((noinline)) void fetch(global const uint *from, uint *to) { *to = *from; }

kernel void search(global const uint *data, global uint *out)
{
    uint next = get_global_id(0), found;
    do
        fetch(data + next, &found);
    while (data[next++] < 13);
    out[get_global_id(0)] = found;
}
