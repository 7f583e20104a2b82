/*!
[config]
name: A lock is released in the round of its loop that takes it
clc_version_min: 12
build_options: -cl-std=CL3.0
dimensions: 1
global_size: 40 0 0
local_size: 40 0 0

[test]
name: global memory
kernel_name: in_global
arg_in: 0 buffer int[22] repeat 0
arg_in: 1 buffer int[22] repeat 0
arg_out: 1 buffer int[22] repeat 40

[test]
name: local memory
kernel_name: in_local
arg_in: 0 buffer int[22] repeat 0
arg_in: 1 buffer int[22] repeat 0
arg_out: 1 buffer int[22] repeat 40

[test]
name: C11 atomics
kernel_name: c11
arg_in: 0 buffer int[5] repeat 0
arg_in: 1 buffer int[4] repeat 0
arg_out: 1 buffer int[4] repeat 40
!*/

// Where lanes run in lockstep, a release that slips behind its loop never happens.

#define TRY (atomic_cmpxchg(lock, 0, 1) == 0)
#define FENCE mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define WORK (FENCE, *count += 1, FENCE)
#define RELEASE atomic_xchg(lock, 0)
#define FORM(space, name) \
    static void space##_##name(volatile space int *lock, volatile space int *count)
#define CALL(space, name) space##_##name(lock++, count++)

#define FORMS(space) \
    static bool space##_try(volatile space int *lock) { return TRY; } \
    static void space##_take(volatile space int *lock) { while (!TRY) {} } \
    static void space##_release(volatile space int *lock) { RELEASE; } \
    FORM(space, do_while) { int busy; do { busy = !TRY; if (!busy) { WORK; RELEASE; } } while (busy); } \
    FORM(space, flag) { bool done = false; while (!done) if (TRY) { WORK; RELEASE; done = true; } } \
    FORM(space, with_break) { while (true) if (TRY) { WORK; RELEASE; break; } } \
    FORM(space, with_return) { for (;;) if (TRY) { WORK; RELEASE; return; } } \
    FORM(space, with_continue) { while (true) { if (!TRY) continue; WORK; RELEASE; break; } } \
    FORM(space, goto_out) { for (;;) if (TRY) { WORK; RELEASE; goto out; } out:; } \
    FORM(space, goto_back) { again: if (TRY) { WORK; RELEASE; } else goto again; } \
    FORM(space, two_tests) { for (;;) { bool mine = TRY; if (mine) { WORK; RELEASE; } if (mine) break; } } \
    FORM(space, with_switch) { \
        for (;;) switch (atomic_xchg(lock, 1)) { case 0: WORK; RELEASE; return; default: continue; } \
    } \
    FORM(space, bounded) { for (int i = 0; i < 1 << 30; i++) if (TRY) { WORK; RELEASE; break; } } \
    FORM(space, by_store) { for (;;) if (TRY) { WORK; *lock = 0; break; } } \
    FORM(space, by_bits) { for (;;) if (!(atomic_or(lock, 4) & 4)) { WORK; atomic_and(lock, ~4); break; } } \
    FORM(space, helpers) { for (;;) if (space##_try(lock)) { WORK; space##_release(lock); break; } } \
    FORM(space, in_a_loop) { \
        for (int round = 0; round < get_num_groups(0) + 2; round++) \
            for (;;) if (TRY) { FENCE; *count += round - 1 + (round == 0); FENCE; RELEASE; break; } \
    } \
    FORM(space, around_a_loop) { \
        for (;;) if (TRY) { WORK; for (int i = get_local_id(0) % 3; i > 0; i--) *count += 0; FENCE; RELEASE; break; } \
    } \
    FORM(space, out_of_two_loops) { \
        for (;;) for (int i = 0; i < get_num_groups(0) + 2; i++) if (TRY) { WORK; RELEASE; return; } \
    } \
    FORM(space, two_releases) { \
        for (;;) if (TRY) { WORK; if (get_local_id(0) & 1) { RELEASE; return; } atomic_dec(lock); break; } \
    } \
    FORM(space, test_first) { for (;;) { while (*lock) {} if (TRY) { WORK; RELEASE; break; } } } \
    FORM(space, spin) { while (!TRY) {} WORK; RELEASE; } \
    FORM(space, spin_in_a_helper) { space##_take(lock); WORK; space##_release(lock); } \
    FORM(space, first_attempt) { \
        int tries = 0; if (!TRY) do tries++; while (!TRY); \
        FENCE; *count += 1 + (tries < 0); FENCE; RELEASE; \
    } \
    FORM(space, with_other_bits) { \
        for (int old = 0;;) { \
            int found = atomic_cmpxchg(lock, old, old + 3); \
            if (found == old) { WORK; atomic_and(lock, ~1); break; } \
            old = found & ~1; \
        } \
    } \
    FORM(space, all) { \
        CALL(space, do_while); CALL(space, flag); CALL(space, with_break); CALL(space, with_return); \
        CALL(space, with_continue); CALL(space, goto_out); CALL(space, goto_back); \
        CALL(space, two_tests); CALL(space, with_switch); CALL(space, bounded); CALL(space, by_store); \
        CALL(space, by_bits); CALL(space, helpers); CALL(space, in_a_loop); CALL(space, around_a_loop); \
        CALL(space, out_of_two_loops); CALL(space, two_releases); CALL(space, test_first); \
        CALL(space, spin); CALL(space, spin_in_a_helper); CALL(space, first_attempt); \
        CALL(space, with_other_bits); \
    }

FORMS(global)
FORMS(local)

kernel void in_global(global int *lock, global int *count) { global_all(lock, count); }

kernel void in_local(global int *lock, global int *count)
{
    local int locks[22], counts[22];
    int id = get_local_id(0);
    if (id < 22)
        locks[id] = counts[id] = lock[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    local_all(locks, counts);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 22)
        count[id] = counts[id];
}

kernel void c11(global int *words, global int *count)
{
    global atomic_int *lock = (global atomic_int *)words;
    for (;;) {
        int expected = 0;
        if (atomic_compare_exchange_weak(&lock[0], &expected, 1)) {
            count[0]++;
            atomic_store(&lock[0], 0);
            break;
        }
    }

    global atomic_flag *flag = (global atomic_flag *)&words[1];
    for (bool done = false; !done;)
        if (!atomic_flag_test_and_set_explicit(flag, memory_order_acquire, memory_scope_device)) {
            count[1]++;
            atomic_flag_clear_explicit(flag, memory_order_release, memory_scope_device);
            done = true;
        }

    while (atomic_exchange(&lock[2], 1)) {}
    count[2]++;
    atomic_store(&lock[2], 0);

    int ticket = atomic_fetch_add(&lock[3], 1);
    for (;;)
        if (atomic_load(&lock[4]) == ticket) {
            count[3]++;
            atomic_fetch_add(&lock[4], 1);
            break;
        }
}
