// clast run saxpy.cl a=2 x=iota:8 y=ones:8
kernel void saxpy(float a, global const float *x, global float *y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}
