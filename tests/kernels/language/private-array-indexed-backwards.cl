/*!
[config]
name: A private array of structs is indexed backwards, within a known range
clc_version_min: 12
kernel_name: backwards

[test]
name: directly and in a helper
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer int[15] 10 11 12 13 14 20 21 22 23 24 30 31 32 33 34
arg_out: 1 buffer int[8] 30 32 20 22 10 12 30 32
!*/

typedef struct { int words[5]; } Record;

__attribute__((noinline)) int middle_of(const Record *record) { return record->words[2]; }

kernel void backwards(global const Record *in, global int *out)
{
    const uint id = get_global_id(0);
    Record first[3] = {in[0], in[1], in[2]};
    Record second[3] = {in[0], in[1], in[2]};
    out[2 * id] = (first + 2)[-(int)(id % 3)].words[0];
    out[2 * id + 1] = middle_of(second + 2 - id % 3);
}
