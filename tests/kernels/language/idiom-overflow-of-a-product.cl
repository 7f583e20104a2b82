/*!
[config]
name: Each way to test a product or a sum for overflow
clc_version_min: 12
dimensions: 1
global_size: 2 0 0

[test]
name: divide the product
kernel_name: divide_product
arg_in: 0 buffer uint2[2] 65536 65536 65535 65537
arg_out: 1 buffer int[2] 1 0

[test]
name: divide the wide product
kernel_name: divide_wide_product
arg_in: 0 buffer ulong2[2] 0x100000000 0x100000000 0xffffffff 0x100000001
arg_out: 1 buffer int[2] 1 0

[test]
name: divide the limit
kernel_name: divide_limit
arg_in: 0 buffer ulong2[2] 0x100000000 0x100000000 0xffffffff 0x100000001
arg_out: 1 buffer int[2] 1 0

[test]
name: widen the product
kernel_name: widen_product
arg_in: 0 buffer uint2[2] 65536 65536 65535 65537
arg_out: 1 buffer int[2] 1 0

[test]
name: widen the sum
kernel_name: widen_sum
arg_in: 0 buffer int2[2] 2147483647 1 2147483646 1
arg_out: 1 buffer int[2] 1 0
!*/

#define TEST(name, Pair, overflows)                                                    \
    kernel void name(global const Pair *in, global int *out)                           \
    {                                                                                  \
        Pair p = in[get_global_id(0)];                                                 \
        out[get_global_id(0)] = overflows;                                             \
    }

TEST(divide_product, uint2, p.x * p.y / p.x != p.y)
TEST(divide_wide_product, ulong2, p.x * p.y / p.x != p.y)
TEST(divide_limit, ulong2, p.x > ULONG_MAX / p.y)
TEST(widen_product, uint2, (ulong)p.x * p.y > UINT_MAX)
TEST(widen_sum, int2, (ulong)((long)p.x + p.y + 0x80000000L) > UINT_MAX)
