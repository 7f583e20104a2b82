/*!
[config]
name: A shift takes the low bits of a count that a private array holds
clc_version_min: 12
build_options: -O0
kernel_name: k

[test]
name: the array is also indexed at run time
dimensions: 1
global_size: 3 0 0
local_size: 3 0 0
arg_in: 0 buffer ushort[3] 16 1 64
arg_out: 1 buffer uint[3] 0x40000000 0x4000000 0
arg_out: 2 buffer uint[3] 0xFFFFFFFA 0 0
!*/

kernel void k(global const ushort *numbers, global uint *shifted, global uint *picked)
{
    uint id = get_global_id(0);
    uint table[10] = {0xFFFFFFFF, 4, 9, 0, 0xFFFFFFFA, 0xFFFFFFFF};
    table[4] = 0xFFFFFFFA;
    picked[id] = table[(2 + id % 3) * 2];
    shifted[id] = (uint)numbers[id] << table[4];
}
