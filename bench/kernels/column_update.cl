// Each work-item walks down a column of a. A load seems to wait for the store before it.
kernel void raise(global float *a, global const float *floors, int n) {
  int column = get_global_id(0);
  for (int row = 0; row < n; row++) {
    float value = a[row * n + column];
    a[row * n + column] = value < floors[row] ? floors[row] : value;
  }
}
