/*!
[config]
name: Work-items take turns by election, in one case of a switch
clc_version_min: 12
build_options: -cl-std=CL3.0
require_device_extensions: cl_khr_subgroup_non_uniform_vote
dimensions: 1
global_size: 8 0 0
local_size: 4 0 0

[test]
name: beside cases that fall through
kernel_name: k
arg_in: 0 buffer ushort[8] 3 8 1 13 4 2 3 5
arg_in: 1 buffer uint[8] repeat 1
arg_in: 2 buffer uint[2] 0 0
arg_out: 1 buffer uint[8] 1 1 67 1 7 33 1 0
arg_out: 2 buffer uint[2] 7 7
!*/

kernel void k(global const ushort *choices, global uint *values, volatile global uint *sums)
{
    size_t id = get_global_id(0);
    uint value = values[id];
    {
        uint share = 0;
        while (true)
            if (sub_group_elect()) {
                share = (id + 1) * sub_group_non_uniform_reduce_add(1u);
                break;
            }
        atomic_add(sums + get_group_id(0), share - id - 1);
    }
    switch ((ushort)(choices[id] % (ushort)5)) {
    case 4:
        value *= 7;
        break;
    case 0:
    case 1:
        for (uint round = 0; round < choices[id]; round++)
            value += round + 1;
    case 2:
        value = choices[id] == 5 ? 0 : value * 33 + (value > 1);
        break;
    case 3: {
        uint share = id + 1;
        while (true)
            if (sub_group_elect()) {
                share *= sub_group_non_uniform_reduce_add(1u);
                break;
            }
        atomic_add(sums + get_group_id(0), share);
    }
    }
    values[id] = value;
}
