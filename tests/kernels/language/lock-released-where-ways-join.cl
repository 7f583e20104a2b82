/*!
[config]
name: A lock's release can be reached past a loop that takes it
clc_version_min: 12
build_options: -cl-std=CL3.0
dimensions: 1
global_size: 40 0 0
local_size: 40 0 0

[test]
name: only some take it
kernel_name: some
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 20 40

[test]
name: two loops take it
kernel_name: either
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 40 60

[test]
name: a first attempt that may do all
kernel_name: early
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 40 0

[test]
name: held from one round of a loop to the next
kernel_name: held
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 40 140

[test]
name: in a loop of barriers
kernel_name: between_barriers
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 60 120

[test]
name: many in a row
kernel_name: row
arg_in: 0 buffer int[1] 0
arg_in: 1 buffer int[2] 0 0
arg_in: 2 buffer int[40] repeat 0 1 2 3 4 5 6 7
arg_out: 1 buffer int[2] 800 1600
!*/

// A number that comes from memory, as the choice of who locks would.
#define ID (ids[get_local_id(0)])
#define PARAMETERS volatile global int *lock, volatile global int *count, global const int *ids
#define WAIT for (int delay = ID % 4; *lock || delay > 0; delay--) {}
#define TRY (atomic_cmpxchg(lock, 0, 1) == 0)
#define FENCE mem_fence(CLK_GLOBAL_MEM_FENCE)
#define WORK (FENCE, count[0] += 1, FENCE)
#define RELEASE atomic_xchg(lock, 0)

// The optimizer cannot tell that both tests agree.
#define IF_ODD(number) { \
    volatile int takes = (number) & 1; \
    if (takes) while (!TRY) {} \
    atomic_inc(count + 1); \
    if (takes) { WORK; RELEASE; } \
}

kernel void some(PARAMETERS) IF_ODD(ID)

kernel void either(PARAMETERS)
{
    int amount = 1;
    if (ID & 1) {
        do WAIT while (!TRY);
    } else {
        while (atomic_xchg(lock, 1)) {}
        amount = 2;
    }
    WORK;
    count[1] += amount;
    FENCE;
    RELEASE;
}

// An optimizer joins the two releases.
kernel void early(PARAMETERS)
{
    if (TRY) { WORK; *lock = 0; return; }
    do WAIT while (!TRY);
    WORK;
    *lock = 0;
}

kernel void held(PARAMETERS)
{
    int rounds = 0;
    for (volatile int last = ID; rounds < last + 2; rounds++)
        if (rounds == ID % 2)
            while (!TRY) WAIT
    WORK;
    count[1] += rounds - 2;
    FENCE;
    RELEASE;
}

kernel void between_barriers(PARAMETERS)
{
    for (int round = 0; round < get_num_groups(0) + 2; round++) {
        IF_ODD(ID + round)
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// More than can share one loop.
#define FOUR IF_ODD(ID) IF_ODD(ID + 1) IF_ODD(ID / 2) IF_ODD(ID / 4)
kernel void row(PARAMETERS)
{
    FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR FOUR
}
