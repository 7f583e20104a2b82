/*!
[config]
name: local and constant variables outside a kernel's outermost scope
clc_version_min: 10
build_options: -w
kernel_name: inner

[test]
name: one group
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_out: 0 buffer int[4] 1233 1322 1511 1700
!*/

#define DECLARE(what) what;
typedef local int Shared;

int prime(int i)
{
    constant int primes[] = {2, 3, 5, 7}, scale = 100;
    return scale * primes[i];
}

int mirrored(int value)
{
    local int values[4];
    values[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    return values[3 - get_local_id(0)];
}

kernel void inner(global int *out)
{
    int i = get_local_id(0), sum = prime(i) + mirrored(i);
    if (out) {
        Shared t[4], one;
        t[i] = 10 * i;
        for (int round = 0; round < 1; round++) {
            DECLARE(local int t[4])t[i] = -1;
            constant int thousand = 1000;
            if (i == 0)
                one = thousand;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += t[3 - i] + one;
    }
    out[i] = sum;
}
