/*!
[config]
name: Unaligned words in memory whose element is a word
clc_version_min: 12
kernel_name: unaligned

[test]
name: private, local and global
dimensions: 1
global_size: 1 0 0
local_size: 1 0 0
arg_in: 0 buffer uint[5] 0x03020100 0x07060504 0x0b0a0908 0x0f0e0d0c 1
arg_out: 1 buffer uint[5] 0x09080706 0x09080706 0x09080706 0xfe000504 0x0b0acafe
!*/

typedef struct __attribute__((packed)) { uchar tag; uint value; } Record;
typedef union { uint words[4]; Record records[3]; } Block;

kernel void unaligned(global const uint *in, global uint *out)
{
    Block own;
    local Block shared;
    uint one = in[4];
    for (uint i = 0; i < 4 * one; ++i)
        own.words[i] = shared.words[i] = in[i];
    out[0] = own.records[one].value;
    out[1] = shared.records[one].value;
    out[2] = ((global const Record *)in)[one].value;
    own.records[one].value = 0xcafefe00;
    out[3] = own.words[one];
    out[4] = own.words[one + 1];
}
