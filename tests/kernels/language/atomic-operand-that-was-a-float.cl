/*!
[config]
name: The bits of computed floats go to integer atomics
clc_version_min: 12
kernel_name: extremes

[test]
name: four work-items
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[4] 3 1 4 2
arg_in: 1 buffer uint[3] 0 0x7f800000 0
arg_out: 1 buffer uint[3] 0x40800000 0x3f800000 0x7fc00000
!*/

kernel void extremes(global const int *numbers, global uint *bits)
{
    const uint real = as_uint((float)numbers[get_global_id(0)]);
    atomic_max(bits, real);
    atomic_min(bits + 1, real);
    atomic_or(bits + 2, real);
}
