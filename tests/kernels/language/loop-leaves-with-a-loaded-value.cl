/*!
[config]
name: Work-items leave loops in different rounds, with what they loaded last
clc_version_min: 12
kernel_name: search

[test]
name: four neighbours
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uint[12] 10 11 12 13 14 15 3 4 20 21 5 30
arg_out: 1 buffer uint[8] 13 3 13 5 13 5 13 3
!*/

kernel void search(global const uint *data, global uint *out)
{
    const uint id = get_global_id(0);
    uint next = id, found;
    do
        found = data[next++];
    while (found < 13);
    out[2 * id] = found;

    for (uint row = id == 1 || id == 2 ? 8 : id;; row += 2)
        for (uint column = 0; column < 2; ++column) {
            found = data[row + column];
            if (found < 6)
                goto done;
        }
done:
    out[2 * id + 1] = found;
}
