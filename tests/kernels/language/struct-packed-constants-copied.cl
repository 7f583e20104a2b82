/*!
[config]
name: Packed constants are copied whole, also beside ones of odd sizes
clc_version_min: 12
kernel_name: copy

[test]
name: two work-items
dimensions: 1
global_size: 2 0 0
arg_out: 0 buffer int[6] 1 10 97 2 50 98
!*/

typedef struct __attribute__((packed)) { char tag; int words[5]; } Odd;

constant char letters[3] = {'a', 'b', 'c'};
constant Odd records[2] = {{1, {10, 20, 30, 40, 0}}, {2, {0, 50, 60, 70, 80}}};
constant Odd single = {3, {0, 1, 2, 3, 4}};

kernel void copy(global int *out)
{
    size_t id = get_global_id(0);
    Odd order = single, record = records[id];
    out[3 * id] = record.tag;
    out[3 * id + 1] = record.words[order.words[id]];
    out[3 * id + 2] = letters[id];
}
