/*!
[config]
name: A loop between two equal pointers runs no round
clc_version_min: 12
kernel_name: search

[test]
name: The fallback comes through
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer char[32] 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 \
  17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
arg_in: 1 uint 77
arg_out: 2 buffer uint[2] 77 77
!*/

#define COUNT 0

__attribute__((noinline)) uint firstMarked(char16 bytes, uint fallback)
{
    for (char16 *each = &bytes, *end = each + COUNT; each < end; ++each)
        if (each->s1)
            return fallback ^ as_uint(((char4 *)each)[get_local_id(0) & 3]);
    return fallback;
}

kernel void search(global const char16 *in, uint fallback, global uint *out)
{
    out[get_global_id(0)] = firstMarked(in[get_global_id(0)], fallback);
}
