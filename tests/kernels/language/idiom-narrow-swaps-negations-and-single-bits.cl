/*!
[config]
name: Idioms that a driver's optimizer turns into instructions of its own
clc_version_min: 12

[test]
name: the two bytes of a ushort change places
kernel_name: swap_bytes
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer ushort[4] 0x1234 0xabcd 0x80ff 0x0102
arg_out: 1 buffer ushort[4] 0x3412 0xcdab 0xff80 0x0201

[test]
name: bytes change places in one lane, and in one arm of a choice
kernel_name: swap_some_bytes
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer ushort[4] 0x1234 0xabcd 4 0x80ff
arg_out: 1 buffer ushort[3] 0x3412 0xbcda 0xff80

[test]
name: the magnitudes of the least int and long are negative as signed numbers
kernel_name: magnitude
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[2] -2147483648 1
arg_in: 1 buffer ulong[1] 0x8000000000000000
arg_out: 0 buffer int[2] -2147483648 -2147483648
arg_out: 1 buffer ulong[1] 0x8000000000000000

[test]
name: a greatest short is compared, a choice is split, and negated bytes are compared
kernel_name: narrow
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer ushort[2] 900 0
arg_in: 1 buffer char[2] -124 -128
arg_out: 2 buffer int[3] 0 65535 -1

[test]
name: bytes that xor joins change places in the upper lane
kernel_name: swap_by_xor
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer ushort[2] 1000 0x12
arg_in: 1 buffer long[1] 0x1234
arg_out: 2 buffer ushort[1] 0x37e5

[test]
name: the least char and short are their own negations
kernel_name: negate
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer char[1] -128
arg_in: 1 buffer short[2] -32768 -2
arg_out: 2 buffer int[3] -128 -32768 -1

[test]
name: the lowest bit of a long is a factor
kernel_name: scale_by_bit
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer ulong[4] 2 3 0x700000004 0x700000005
arg_out: 1 buffer uint[4] 0 6 0 6
arg_out: 2 buffer float[4] 0.0 3.0 0.0 3.0

[test]
name: a truth value is added to a ulong, with saturation
kernel_name: count_up
dimensions: 1
global_size: 3 0 0
arg_in: 0 buffer ulong[3] 0x1234567800000001 0x12345678ffffffff 0xffffffffffffffff
arg_out: 0 buffer ulong[3] 0x1234567800000001 0x1234567900000000 0xffffffffffffffff

[test]
name: an int becomes a fixed-point long
kernel_name: scale_up
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer int[2] 3 -1
arg_out: 1 buffer long[2] 6442450945 -2147483647

[test]
name: other ways to a factor of 2^31
kernel_name: scale_up_in_steps
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[3] -3 5 -7
arg_out: 1 buffer long[3] -6442450944 10737418240 -15032385536

[test]
name: each way to write a majority
kernel_name: vote
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer uint[3] 0xf0 0xcc 0xaa
arg_out: 1 buffer uint[6] 0xe8 0xe8 0xe8 0xe8 0xe8 0x68
!*/

kernel void swap_bytes(global const ushort *in, global ushort *out)
{
    out[0] = in[0] << 8 | in[0] >> 8;
    out[1] = rotate(in[1], (ushort)8);
    out[2] = in[2] % 256 * 256 + in[2] / 256;
    out[3] = upsample((uchar)in[3], (uchar)(in[3] >> 8));
}

kernel void swap_some_bytes(global const ushort *in, global ushort *out)
{
    vstore2(rotate((ushort2)(in[0], in[1]), (ushort2)(8, in[2])), 0, out);
    const ushort word = in[3];
    out[2] = word << 8 | (in[0] < in[1] ? word : (ushort)65535) >> 8;
}

kernel void magnitude(global int *ints, global long *longs)
{
    ints[1] = sub_sat((int)abs(ints[0]), ints[1]);
    longs[0] = min((long)abs(longs[0]), 0L);
}

kernel void narrow(global const ushort *shorts, global const char *chars, global int *out)
{
    out[0] = (ushort)(max(shorts[0], (ushort)6) - 6) < 1;
    out[1] = as_ushort2(shorts[1] ? 9 : (int)chars[0]).s1;
    out[2] = ((uchar2)(0, 127) < (uchar2)(chars[0], (uchar)-chars[1])).s1;
}

kernel void swap_by_xor(global const ushort *in, global const long *wide, global ushort *out)
{
    const ushort word = wide[0], swapped = (ushort)(word << 8) ^ (ushort)(word >> 8);
    const ushort2 both = sub_sat((ushort2)(in[0], swapped), (ushort2)(3, in[1]));
    out[0] = both.s1 ^ both.s0;
}

__attribute__((noinline)) char negate_char(char x) { return -x; }
__attribute__((noinline)) short negate_short(short x) { return -x; }

kernel void negate(global const char *chars, global const short *shorts, global int *out)
{
    out[0] = negate_char(chars[0]);
    out[1] = negate_short(shorts[0]);
    out[2] = as_short2(as_uchar4((int)shorts[1]).wzyx).x;
}

kernel void scale_by_bit(global const ulong *in, global uint *words, global float *reals)
{
    const size_t id = get_global_id(0);
    words[id] = ((uint)in[id] & 1) * 6;
    reals[id] = (float)(in[id] & 1) * 3.0f;
}

kernel void count_up(global ulong *counters)
{
    const size_t id = get_global_id(0);
    counters[id] = add_sat((ulong)(id != 0), counters[id]);
}

kernel void scale_up(global const int *in, global long *out)
{
    out[get_global_id(0)] = ((long)in[get_global_id(0)] << 31) + 1;
}

kernel void scale_up_in_steps(global const int *in, global long *out)
{
    const long x = in[0];
    out[0] = x * INT_MAX + x;
    out[1] = (long)in[1] << 32 >> 1;
    out[2] = ((long2)(in[0], in[2]) << (long2)(4, 31)).y;
}

kernel void vote(global const uint *in, global uint *out)
{
    const uint x = in[0], y = in[1], z = in[2];
    out[0] = (x & y) | (z & (x ^ y));
    out[1] = (x & y) | (z & (x | y));
    out[2] = (x & y) ^ (x & z) ^ (y & z);
    out[3] = (x | y) & (z | (x & y));
    out[4] = bitselect(x, y, x ^ z);
    out[5] = (x & y) ^ (z & (x | y));
}
