#define RADIUS 2

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void bilateral(read_only image2d_t in, write_only image2d_t out, float spaceFalloff,
                      float colourFalloff) {
  int2 position = (int2)(get_global_id(0), get_global_id(1));
  float4 centre = read_imagef(in, nearest, position);
  float4 sum = 0.0f;
  float total = 0.0f;
  for (int dy = -RADIUS; dy <= RADIUS; dy++) {
    for (int dx = -RADIUS; dx <= RADIUS; dx++) {
      float4 colour = read_imagef(in, nearest, position + (int2)(dx, dy));
      float4 difference = colour - centre;
      float weight =
          exp(-spaceFalloff * (dx * dx + dy * dy) - colourFalloff * dot(difference, difference));
      sum += weight * colour;
      total += weight;
    }
  }
  write_imagef(out, position, sum / total);
}
