#include "check.h"

#define SIZE (int)(get_local_size(0) * get_local_size(1) * get_local_size(2))

TEST(ids) {
  size_t linear = 0;
  for (int dimension = HIDE(3); dimension >= 0; --dimension)
    linear = linear * get_global_size(dimension) + get_global_id(dimension);
  CHECK(get_global_linear_id() == linear);
  CHECK(get_num_groups(7) == 1 && get_group_id(HIDE(3)) == 0);
}

TEST(collectives) {
  int id = get_local_linear_id();
  CHECK(work_group_reduce_add(id) == SIZE * (SIZE - 1) / 2);
  CHECK(work_group_scan_inclusive_add((ulong)id << 32) == (ulong)(id * (id + 1) / 2) << 32);
  CHECK(work_group_scan_exclusive_add(0.5f) == id * 0.5f);
  CHECK(work_group_scan_exclusive_min(-id) == (id ? 1 - id : INT_MAX));
  CHECK(work_group_scan_exclusive_max((float)id) == (id ? id - 1 : -INFINITY));
  CHECK(work_group_reduce_max((uint)(3 - id)) == UINT_MAX);
  CHECK(work_group_all(id + 1));
  CHECK(!work_group_all(id));
  CHECK(work_group_any(id == 3));
  CHECK(!work_group_any(id < 0));
  CHECK(work_group_broadcast(id * 1.5f, 2, 1, 0) == (get_local_size(0) + 2) * 1.5f);
}

TEST(copies) {
  local short3 staged[50];
  global short3 *own = (global short3 *)scratch + 200 * get_group_id(0);
  for (int i = get_local_linear_id(); i < 100; i += SIZE)
    own[i] = (short3)(i, -i, 7);
  barrier(CLK_GLOBAL_MEM_FENCE);

  event_t events[2];
  events[0] = async_work_group_strided_copy(staged, own, 25, 2, 0);
  events[1] = async_work_group_copy(staged + 25, own + 70, 25, 0);
  wait_group_events(2, events);
  CHECK_ALL(staged[24], (short3)(48, -48, 7));
  CHECK_ALL(staged[49], (short3)(94, -94, 7));

  event_t event = async_work_group_strided_copy(own + 100, staged, 50, 2, 0);
  wait_group_events(1, &event);
  CHECK(own[198].x == 94 && own[197].x == 0);
}
