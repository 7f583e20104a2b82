// y = a * x, summed in the buffer. Only a compiler that knows that y is neither a nor x can keep the
// sum in a register.
kernel void multiply(global const float *a, global const float *x, global float *y, int n) {
  int column = get_global_id(0);
  y[column] = 0.0f;
  for (int row = 0; row < n; row++)
    y[column] += a[row * n + column] * x[row];
}
