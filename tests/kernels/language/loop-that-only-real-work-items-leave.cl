/*!
[config]
name: A loop ends on a loaded value, in a work-group that fills no vector of lanes
clc_version_min: 12
kernel_name: search

[test]
name: three work-items
dimensions: 1
global_size: 3 0 0
local_size: 3 0 0
arg_out: 0 buffer int[3] 174 267 360
arg_in: 1 buffer int[3] 5 6 7
!*/

kernel void search(global int *out, global const int *counts)
{
    const int id = get_global_id(0);
    int sum = 0;
    for (int round = 0; round < 3; ++round) {
        int steps = 0;
        while (counts[id] != steps + 1)
            ++steps;
        sum += steps;
        for (int step = 0; step < counts[id]; ++step)
            sum += step * counts[step & 1];
    }
    out[id] = sum;
}
