/*!
[config]
name: Assembly without instructions
clc_version_min: 10
kernel_name: empty

[test]
name: one work-item
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[2] 7 9
arg_out: 1 buffer int[7] 7 9 7 4 9 7 10
!*/

#define OPAQUE(x) asm("" : "+r"(x))

kernel void empty(global int *in, global int *out)
{
    int a = in[0], b = in[1], c, unset, kept = b;
    float2 half_of = (float2)(0.5f * a, 0.5f);
    global int *p = in;
    __asm__("");
    asm volatile("\n\t" ::: "memory");
    __asm__ __volatile__("" : "+r"(a), "=r"(unset), "+m"(kept), "+r"(b) : "r"(in), "m"(*in) : "cc");
    __asm__("" : "=r"(c) : "0"(a));
    OPAQUE(half_of);
    OPAQUE(p);
    out[0] = a;
    out[1] = b;
    out[2] = c;
    out[3] = half_of.x + half_of.y;
    out[4] = kept;
    out[5] = *p;
    int asm = b;
    out[6] = asm + 1;
}
