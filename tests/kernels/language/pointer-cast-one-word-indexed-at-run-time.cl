/*!
[config]
name: A variable of one word is indexed by halves and by bytes
clc_version_min: 12
kernel_name: pick

[test]
name: four work-items
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 uint 0x04030201
arg_out: 1 buffer uint[12] 0x0201 1 0x04030209  0x0403 2 0x04030901  \
                           0x0201 3 0x04090201  0x0403 4 0x09030201
!*/

typedef ushort __attribute__((may_alias)) Half;

kernel void pick(uint word, global uint *out)
{
    const uint id = get_global_id(0);
    out[3 * id] = ((Half *)&word)[id & 1];
    out[3 * id + 1] = ((uchar *)&word)[id];
    ((uchar *)&word)[id] = 9;
    out[3 * id + 2] = word;
}
