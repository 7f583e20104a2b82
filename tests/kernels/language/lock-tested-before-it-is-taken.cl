/*!
[config]
name: Work-items wait for a lock to look free, each for a different time, and then try to take it
clc_version_min: 12
build_options: -cl-std=CL3.0
dimensions: 1
global_size: 40 0 0
local_size: 40 0 0

[test]
name: until each has had it
kernel_name: retries
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: with a flag in place of a break
kernel_name: flagged
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: with a release that is checked
kernel_name: checked
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: waiting only after a failure
kernel_name: tries_first
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: the same with C11 atomics
kernel_name: tries_first_c11
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: only once, so that some never have it
kernel_name: once
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[1] 0
arg_out: 1 buffer int[1] 40

[test]
name: turns that are handed on, twice
kernel_name: turns
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer int[1] 0
arg_out: 1 buffer int[4] 4 6 8 10
!*/

// If taking the lock were a part of the waiting loop and the release were not, the first to take it
// would wait at that loop's end for the others, who wait for the lock.

#define WAIT for (int delay = get_local_id(0) % 4; *lock || delay > 0; delay--) {}
#define TRY (atomic_cmpxchg(lock, 0, 1) == 0)
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#define RELEASE (FENCE, atomic_xchg(lock, 0))

kernel void retries(volatile global int *lock, volatile global int *count)
{
    for (;;) {
        WAIT
        if (TRY) { FENCE; *count += 1; RELEASE; break; }
    }
}

kernel void flagged(volatile global int *lock, volatile global int *count)
{
    for (bool done = false; !done;) {
        WAIT
        if (atomic_xchg(lock, 1) == 0) { FENCE; *count += 1; RELEASE; done = true; }
    }
}

kernel void checked(volatile global int *lock, volatile global int *count)
{
    for (;;) {
        WAIT
        if (TRY) {
            FENCE; *count += 1; FENCE;
            if (atomic_cmpxchg(lock, 1, 0) != 1)
                *count = -100;
            break;
        }
    }
}

kernel void tries_first(volatile global int *lock, volatile global int *count)
{
    while (atomic_xchg(lock, 1))
        while (*lock) {}
    FENCE; *count += 1; RELEASE;
}

kernel void tries_first_c11(global atomic_int *lock, global int *count)
{
    for (int found = 0; !atomic_compare_exchange_weak(lock, &found, 1); found = 0)
        for (int delay = get_local_id(0) % 4; atomic_load(lock) || delay > 0; delay--) {}
    *count += 1;
    atomic_store(lock, 0);
}

kernel void once(volatile global int *lock, volatile global int *count)
{
    WAIT
    const bool taken = TRY;
    atomic_inc(count);
    if (taken)
        RELEASE;
}

// These writes look like attempts, but the second must stay out of the first loop.
kernel void turns(volatile global int *turn, global int *out)
{
    const int id = get_local_id(0);
    while (*turn != id) {}
    const int first = atomic_xchg(turn, id + 1);
    while (*turn != id + 4) {}
    out[id] = first + atomic_xchg(turn, id + 5);
}
