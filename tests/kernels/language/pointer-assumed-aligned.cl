/*!
[config]
name: __builtin_assume_aligned gives its pointer back, in any address space
clc_version_min: 12

[test]
name: global, local and private
kernel_name: doubled
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[4] 1 2 3 4
arg_out: 0 buffer int[4] 2 4 6 8
!*/

kernel void doubled(global int *values)
{
    local int4 shared;
    int4 own;
    global int4 *whole = (global int4 *)__builtin_assume_aligned(values, 16);
    local int4 *first = __builtin_assume_aligned(&shared, 16);
    int4 *second = __builtin_assume_aligned(&own, 16, 0);
    *first = *second = *whole;
    *whole = shared + own;
}
