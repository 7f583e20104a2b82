// A body is a position and, in w, a mass.
kernel void accelerate(global const float4 *bodies, global float4 *accelerations,
                       local float4 *tile, int count, float softening) {
  int lid = get_local_id(0);
  int tileSize = get_local_size(0);
  float3 position = bodies[get_global_id(0)].xyz;
  float3 acceleration = 0.0f;
  for (int start = 0; start < count; start += tileSize) {
    tile[lid] = bodies[start + lid];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < tileSize; j++) {
      float3 r = tile[j].xyz - position;
      float inverse = rsqrt(dot(r, r) + softening);
      acceleration += r * (tile[j].w * inverse * inverse * inverse);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  accelerations[get_global_id(0)] = (float4)(acceleration, 0.0f);
}
