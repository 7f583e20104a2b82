/*!
[config]
name: Negating a choice between one and zero gives a negative zero
clc_version_min: 12
kernel_name: negate

[test]
name: Each negation gives -0, then -1
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer int[2] 0 9
arg_in: 1 buffer int[1] 0
arg_out: 2 buffer uint[18] \
  0x80000000 0x80000000 0x80000000 0x80000000 0x80000000 0x80000000 0x80000000 \
  0x80000000 0x80000000 \
  0xbf800000 0xbf800000 0xbf800000 0xbf800000 0xbf800000 0xbf800000 0xbf800000 \
  0xbf800000 0xbf800000
!*/

__attribute__((noinline)) float negative(float x) { return -x; }

kernel void negate(global const int *in, global int *count, global float *out)
{
    int n = in[get_global_id(0)];
    out += 9 * get_global_id(0);
    out[0] = -(float)(n > 0);
    out[1] = -(n > 1 ? 1.0f : 0.0f);
    out[2] = (float)(n > 2) * -1.0f;
    out[3] = copysign((float)(n > 3), -1.0f);
    out[4] = -step(4.0f, (float)n);
    out[5] = negative(n > 5 ? 1.0f : 0.0f);
    float merged = 0.0f;
    if (n > 6) {
        atomic_inc(count);
        merged = 1.0f;
    }
    out[6] = -merged;
    out[7] = -((n > 7 ? 2.0f : 0.0f) * 0.5f);
    out[8] = -((n > 8 ? 3.0f : 2.0f) - 2.0f);
}
