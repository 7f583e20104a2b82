/*!
[config]
name: A private array is read in an inner loop that is left from its middle
clc_version_min: 12
dimensions: 1
global_size: 1 0 0

[test]
name: the kernel's array
kernel_name: own_array
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 35 8 4
arg_in: 1 buffer int[8] 3 1 4 1 5 9 2 6
arg_in: 2 int 2

[test]
name: the array of a function that it calls
kernel_name: array_of_callee
arg_in: 0 buffer int[3] 0 0 0
arg_out: 0 buffer int[3] 30 8 4
arg_in: 1 buffer int[8] 3 1 4 1 5 9 2 6
arg_in: 2 int 2
!*/

#define NESTED_LOOPS(READ)           \
    for (int i = 0; i < rounds; ++i) \
        for (int j = 0;; ++j) {      \
            if (in[j] > 2)           \
                ++out[1];            \
            if (in[j] == 9)          \
                break;               \
            if (in[j] == 1)          \
                ++out[2];            \
            READ;                    \
        }

kernel void own_array(global int *out, global int *in, int rounds)
{
    int table[8];
    for (int i = 0; i < 8; ++i)
        table[i] = in[i];
    NESTED_LOOPS(out[0] += table[in[j]])
    out[0] += table[in[0]];
}

__attribute__((noinline)) int look_up(global int *in, int index)
{
    int table[8];
    for (int i = 0; i < 8; ++i)
        table[i] = in[i];
    return table[index];
}

kernel void array_of_callee(global int *out, global int *in, int rounds)
{
    NESTED_LOOPS(if (in[j] > 2) out[0] += look_up(in, in[j]))
}
