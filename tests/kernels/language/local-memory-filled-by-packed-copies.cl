/*!
[config]
name: Packed structs are copied into local memory that is read as wider or floating-point types
clc_version_min: 12
kernel_name: gather

[test]
name: two work-items
dimensions: 1
global_size: 2 0 0
local_size: 2 0 0
arg_in: 0 buffer uchar[17] 9 0 0 128 63 0 0 0 64 0 0 64 64 0 0 128 64
arg_out: 1 buffer float[2] 4.0 2.0
arg_out: 2 buffer ushort[2] 16384 16256
arg_out: 3 buffer uint[2] 1082130432 1073741824
!*/

typedef struct __attribute__((packed, may_alias)) { float pair[2]; } Floats;
typedef struct __attribute__((packed, may_alias)) { ushort pair[2]; } Shorts;

kernel void gather(global const uchar *bytes, global float *reals, global ushort *shorts,
                   global uint *highs)
{
    local float real[4];
    local ushort narrow[4];
    local ulong wide[2];
    const uint id = get_local_id(0), other = 1 - id;
    ((local Floats *)real)[id] = ((global const Floats *)(bytes + 1))[id];
    ((local Shorts *)narrow)[id] = ((global const Shorts *)(bytes + 1))[id];
    ((local Floats *)wide)[id] = ((global const Floats *)(bytes + 1))[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    reals[id] = real[2 * other + 1];
    shorts[id] = narrow[2 * other + 1];
    highs[id] = wide[other] >> 32;
}
