// With no barrier, these count on a subgroup that runs in step.

// `lock[0]` starts above 0, and each failed attempt takes one off, as if another group held it.
kernel void locks(volatile global int *lock, global int *out) {
  const bool leads = get_local_id(0) == 0;
  if (leads) {
    while (atomic_cmpxchg(lock, 0, 1))
      atomic_dec(lock);
    lock[1] = 7;
  }
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = lock[1];
  if (leads)
    atomic_xchg(lock, 0);
}

kernel void searches(volatile global int *table, global int *out) {
  volatile local int found;
  volatile bool leads = get_local_id(0) == 0;
  found = -1;
  if (leads) {
    int slot = 0;
    while (table[slot] != 0)
      ++slot;
    found = slot;
  }
  mem_fence(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = found;
  if (leads)
    atomic_inc(table + 4);
}
