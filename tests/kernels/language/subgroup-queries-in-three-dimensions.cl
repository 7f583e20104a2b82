/*!
[config]
name: Subgroup queries describe the real subgroups, whatever the shape of the work-group
clc_version_min: 12
build_options: -cl-std=CL3.0
dimensions: 3

[test]
name: rows narrower than a subgroup
kernel_name: any_size
global_size: 8 8 1
local_size: 4 4 1
arg_in: 0 buffer int[65] repeat 0
arg_out: 0 buffer int[65] 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 \
    1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1 0

[test]
name: a last subgroup that is not full
kernel_name: any_size
global_size: 5 3 6
local_size: 5 3 3
arg_in: 0 buffer int[90] repeat 0
arg_out: 0 buffer int[90] repeat 1

[test]
name: a column
kernel_name: any_size
global_size: 2 11 1
local_size: 1 11 1
arg_in: 0 buffer int[22] repeat 0
arg_out: 0 buffer int[22] repeat 1

[test]
name: a required size
kernel_name: fixed_size
global_size: 6 14 2
local_size: 3 7 2
arg_in: 0 buffer int[168] repeat 0
arg_out: 0 buffer int[168] repeat 1
!*/

// Adds 1 to the work-item's own element, and a higher bit for each query that is wrong.
static void check(global int *out)
{
    uint items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    uint lane = get_sub_group_local_id(), id = get_sub_group_id(), size = get_sub_group_size();
    uint count = get_num_sub_groups(), full = get_max_sub_group_size();
    int wrong = sub_group_reduce_add(1u) != size;
    wrong |= (sub_group_scan_exclusive_add(1u) != lane) << 1;
    wrong |= (work_group_reduce_add((uint)(lane == 0)) != count) << 2;
    wrong |= (work_group_reduce_add(lane == 0 ? id : 0) != count * (count - 1) / 2) << 3;
    wrong |= (sub_group_broadcast(id, 0) != id) << 4;
    wrong |= (size != (id + 1 < count ? full : items - id * full)) << 5;
    for (int d = 0; d < 3; d++)
        wrong |= (get_local_id(d) != get_global_id(d) % get_local_size(d)) << 6;
    atomic_add(&out[get_global_linear_id()], 1 + 2 * wrong);
}

kernel void any_size(global int *out) { check(out); }

__attribute__((reqd_work_group_size(3, 7, 2)))
kernel void fixed_size(global int *out) { check(out); }
