// A Julia set in relief.
//
//   clast run julia.cl c=-0.7269,0.1889 picture=zeros:1280x720 --save picture=julia.png

#define MAX_ITERATIONS 600

float2 multiply(float2 a, float2 b) {
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

float3 palette(float t) {
  return 0.5f + 0.5f * cos(2.0f * M_PI_F * (t + (float3)(0.45f, 0.56f, 0.68f)));
}

// Follows z as it escapes, along with the direction of its derivative, which gives a slope to light.
float3 shade(float2 z, float2 c) {
  float2 slope = (float2)(1.0f, 0.0f);
  for (int i = 0; i < MAX_ITERATIONS; i++) {
    slope = fast_normalize(multiply(z, slope));
    z = multiply(z, z) + c;
    if (dot(z, z) > 1e4f) {
      float iterations = i + 4.0f - log2(log2(dot(z, z)));
      float2 normal = fast_normalize(multiply(z, slope * (float2)(1.0f, -1.0f)));
      float light = 0.8f + 0.25f * dot(normal, (float2)(-M_SQRT1_2_F, M_SQRT1_2_F));
      return light * palette(0.045f * sqrt(iterations));
    }
  }
  return 0.0f;
}

kernel void julia(float2 c, global float3 *picture) {
  float2 size = (float2)(get_global_size(0), get_global_size(1));
  float2 pixel = (float2)(get_global_id(0), get_global_id(1));
  float3 colour = 0.0f;
  for (int i = 0; i < 4; i++) {
    float2 sample = pixel + (float2)(i % 2, i / 2) * 0.5f;
    colour += shade((sample - 0.5f * size) * (float2)(3.2f, -3.2f) / size.x, c) / 4.0f;
  }
  picture[get_global_id(1) * get_global_size(0) + get_global_id(0)] = fmin(colour, 1.0f);
}
