// The first bound that reaches each key. The last barrier does nothing, but programs have such.
kernel void search(global const float *bounds, int count, global const float *keys,
                   global int *found) {
  int i = get_global_id(0);
  int index = 0;
  while (index < count && bounds[index] < keys[i])
    index++;
  found[i] = index;
  barrier(CLK_GLOBAL_MEM_FENCE);
}
