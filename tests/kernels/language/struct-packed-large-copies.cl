/*!
[config]
name: Large packed structs are copied by words where their places allow, and else by bytes
clc_version_min: 12

[test]
name: through local memory to a neighbour
kernel_name: pass_on
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[12] 1 113 1013 2 213 2013 3 313 3013 0 13 13
!*/

typedef struct __attribute__((packed)) { int words[14]; } Even;
typedef struct __attribute__((packed)) { char tag; int words[14]; } Odd;

kernel void pass_on(global int *out)
{
    local Even evens[4];
    local Odd odds[4];
    const int id = get_local_id(0), next = (id + 1) % 4;
    Even even;
    Odd odd = {id};
    for (int i = 0; i < 14; ++i) {
        even.words[i] = 100 * id + i;
        odd.words[i] = 1000 * id + i;
    }
    evens[id] = even;
    odds[id] = odd;
    barrier(CLK_LOCAL_MEM_FENCE);
    even = evens[next];
    odd = odds[next];
    out[3 * id] = odd.tag;
    out[3 * id + 1] = even.words[13];
    out[3 * id + 2] = odd.words[13];
}
