#include "check.h"

// Two work-groups of 32 update the totals, and the next kernel checks them.
typedef struct {
  int sum, count, least, claims, owner;
  uint most, bits, tickets;
  atomic_int stepped;
  atomic_float real_sum, real_least;
  atomic_flag flag;
  int flag_winners;
  long wide_sum;
  ulong wide_most;
  ulong double_sum;
} Totals;

TEST(update) {
  global Totals *totals = (global Totals *)scratch;
  int id = get_global_id(0);
  atomic_add(&totals->sum, id);
  atom_sub(&totals->sum, 1);
  atomic_dec(&totals->count);
  atomic_min(&totals->least, 10 - id);
  atomic_max(&totals->most, (uint)(10 - id));
  atomic_or(&totals->bits, 1U << id / 4);
  atomic_add(&totals->claims, atomic_cmpxchg(&totals->owner, 0, id + 1) == 0);
  atomic_add(&totals->tickets, atomic_inc(scratch + 100));

  int expected = atomic_load_explicit(&totals->stepped, memory_order_relaxed);
  while (!atomic_compare_exchange_weak(&totals->stepped, &expected, expected + 3))
    ;
  atomic_fetch_add(&totals->real_sum, 0.75f);
  atomic_fetch_sub_explicit(&totals->real_sum, 0.25f, memory_order_acq_rel, memory_scope_device);
  atomic_fetch_min(&totals->real_least, 10.5f - id);
  atomic_add(&totals->flag_winners, !atomic_flag_test_and_set(&totals->flag));
#ifdef cl_khr_int64_extended_atomics
  atom_add(&totals->wide_sum, 1L << 31);
  atom_max(&totals->wide_most, (ulong)id << 58);
#endif
#ifdef __opencl_c_ext_fp64_global_atomic_add
  atomic_fetch_add((global atomic_double *)&totals->double_sum, 0x1.0000000001p0);
#endif
}

TEST(totals) {
  global Totals *totals = (global Totals *)scratch;
  CHECK(totals->sum == 2016 - 64 && totals->count == -64 && totals->tickets == 2016);
  CHECK(totals->least == -53 && totals->most == UINT_MAX && totals->bits == 0xffff);
  CHECK(totals->claims == 1 && totals->flag_winners == 1);
  CHECK(atomic_load(&totals->stepped) == 192);
  CHECK(atomic_load(&totals->real_sum) == 32 && atomic_load(&totals->real_least) == -52.5f);
#ifdef cl_khr_int64_extended_atomics
  CHECK(totals->wide_sum == 1L << 37 && totals->wide_most == 63UL << 58);
#endif
#ifdef __opencl_c_ext_fp64_global_atomic_add
  CHECK(as_double(totals->double_sum) == 0x1.0000000001p6);
#endif
}

TEST(fences_in_a_loop_that_diverges) {
  for (int i = 0; i < get_global_id(0); ++i) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    atomic_fetch_add((global atomic_int *)scratch + 200, 1);
  }
}

TEST(every_work_item_finished) { CHECK(scratch[200] == 2016); }

TEST(in_local_memory) {
  local atomic_float values[32];
  local atomic_uint mask;
  local atomic_float *own = &values[get_local_id(0)];
  atomic_init(own, 1.5f);
  CHECK(atomic_exchange(own, -0.0f) == 1.5f);
  // The comparison is of bits, and a failure updates what was expected.
  float expected = 0;
  CHECK(!atomic_compare_exchange_strong(own, &expected, 2.0f) && signbit(expected));
  CHECK(atomic_compare_exchange_strong(own, &expected, 2.0f) && atomic_load(own) == 2);

  atomic_store_explicit(&mask, UINT_MAX, memory_order_release, memory_scope_work_group);
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_and(&mask, ~(1U << get_local_id(0) / 2));
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE, memory_order_release, memory_scope_work_group);
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(atomic_load(&mask) == 0xffff0000);
}
