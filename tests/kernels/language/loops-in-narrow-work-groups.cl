/*!
[config]
name: Loops that count in global memory, in work-groups whose rows fill no vector of lanes
clc_version_min: 12
kernel_name: count

[test]
name: one work-item in each group
dimensions: 3
global_size: 6 1 1
local_size: 1 1 1
arg_out: 0 buffer int[12] 2 5 2 5 2 5 2 5 2 5 2 5

[test]
name: a column
dimensions: 3
global_size: 1 6 1
local_size: 1 3 1
arg_out: 0 buffer int[12] 2 5 2 5 2 5 2 5 2 5 2 5

[test]
name: a stack of columns
dimensions: 3
global_size: 1 3 2
local_size: 1 3 2
arg_out: 0 buffer int[12] 2 5 2 5 2 5 2 5 2 5 2 5

[test]
name: short rows
dimensions: 3
global_size: 3 1 2
local_size: 3 1 2
arg_out: 0 buffer int[12] 2 5 2 5 2 5 2 5 2 5 2 5
!*/

kernel void count(volatile global int *counters)
{
    const size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    volatile global int *own = counters + 2 * (row * get_global_size(0) + get_global_id(0));
    for (own[0] = 0; own[0] < 2; ++own[0]) {
    }
    for (own[1] = 0; own[1] < 5; ++own[1]) {
    }
}
