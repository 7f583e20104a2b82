/*!
[config]
name: A subgroup operation sees the lanes of its own round, and one after the loop sees all
clc_version_min: 12
build_options: -cl-std=CL3.0
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: one subgroup
kernel_name: count_equal_keys
arg_in: 0 buffer int[4] 0 1 0 0
arg_out: 1 buffer int[48] \
    3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3  3 1 3 3 \
    4 4 4 4  4 4 4 4  4 4 4 4
!*/

#define MINE (sub_group_broadcast_first(key) == key)
#define COUNT sub_group_non_uniform_reduce_add(1)

static int count(void) { return COUNT; }

static int with_break(int key) { int n; for (;;) if (MINE) { n = COUNT; break; } return n; }
static int with_return(int key) { while (true) if (MINE) return COUNT; }
static int with_continue(int key) { int n; while (true) { if (!MINE) continue; n = COUNT; break; } return n; }
static int with_goto(int key) { int n; for (;;) if (MINE) { n = COUNT; goto out; } out: return n; }
static int with_helper(int key) { for (;;) if (MINE) return count(); }
static int do_while(int key) { int n; bool mine; do { mine = MINE; if (mine) n = COUNT; } while (!mine); return n; }
static int with_flag(int key) { int n = 0; while (n == 0) if (MINE) n = COUNT; return n; }
static int counted(int key) { for (int i = 0; i < 4; i++) if (i == key) return COUNT; return 0; }

static int after_while(int key) { while (!MINE) {} return COUNT; }
static int after_break(int key) { for (;;) if (MINE) break; return COUNT; }
static int after_continue(int key) { for (;;) { if (!MINE) continue; break; } return COUNT; }

kernel void count_equal_keys(global const int *keys, global int *out)
{
    int key = keys[get_global_id(0)];
    out += get_global_id(0);
    out[0] = with_break(key);
    out[4] = with_return(key);
    out[8] = with_continue(key);
    out[12] = with_goto(key);
    out[16] = with_helper(key);
    out[20] = do_while(key);
    out[24] = with_flag(key);
    out[28] = counted(key);
    out[32] = with_break(key + 1);
    out[36] = after_while(key);
    out[40] = after_break(key);
    out[44] = after_continue(key);
}
