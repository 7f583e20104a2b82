#define RADIUS 3

kernel void convolve(global const float *in, global float *out, constant float *weights, int width,
                     int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  float sum = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; dy++) {
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      int sx = clamp(x + dx, 0, width - 1);
      int sy = clamp(y + dy, 0, height - 1);
      sum += in[sy * width + sx] * weights[(dy + RADIUS) * (2 * RADIUS + 1) + dx + RADIUS];
    }
  }
  out[y * width + x] = sum;
}
