#define N 1024

float2 multiply(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Each work-group transforms one signal of N points, by Stockham's radix-2 algorithm.
kernel void fft(global const float2 *in, global float2 *out) {
  local float2 first[N];
  local float2 second[N];
  local float2 *from = first;
  local float2 *to = second;
  int lid = get_local_id(0);
  int step = get_local_size(0);
  in += get_group_id(0) * N;
  out += get_group_id(0) * N;

  for (int i = lid; i < N; i += step)
    from[i] = in[i];
  for (int span = 1; span < N; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = lid; i < N / 2; i += step) {
      int k = i & (span - 1);
      float angle = -M_PI_F * k / span;
      float2 a = from[i];
      float2 b = multiply(from[i + N / 2], (float2)(cos(angle), sin(angle)));
      to[2 * i - k] = a + b;
      to[2 * i - k + span] = a - b;
    }
    local float2 *swap = from;
    from = to;
    to = swap;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = lid; i < N; i += step)
    out[i] = from[i];
}
