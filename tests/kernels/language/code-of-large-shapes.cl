/*!
[config]
name: Shapes of code that are compiled another way once they are large
clc_version_min: 12
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0

[test]
name: chains of logical operators stop at the first operand that decides
kernel_name: logical_chains
arg_in: 0 buffer int[4] 1 17 40 99
arg_out: 0 buffer int[4] 10101 11717 14040 6464

[test]
name: a chain of else-if
kernel_name: else_if_chain
arg_in: 0 buffer int[4] 0 130 575 576
arg_out: 0 buffer int[4] 1 391 1726 -1

[test]
name: a chain of calls
kernel_name: call_chain
arg_in: 0 buffer int[4] 0 1 2 3
arg_out: 0 buffer int[4] 1398060 1398061 3495212 3495213

[test]
name: many accesses that choose among many variables
kernel_name: wide_choices
arg_in: 0 buffer int[4] 0 1 7 15
arg_out: 0 buffer int[4] 219 143 143 143

[test]
name: gotos that tangle deeply
kernel_name: tangle
arg_in: 0 buffer uint[4] 0 1 2 3
arg_out: 0 buffer uint[4] 2849719052 155810754 142095490 1027823530
!*/

#define EIGHT(F, n) F((n)) F((n) + 1) F((n) + 2) F((n) + 3) F((n) + 4) F((n) + 5) F((n) + 6) F((n) + 7)
#define SIXTY_FOUR(F, n) EIGHT(F, n) EIGHT(F, n + 8) EIGHT(F, n + 16) EIGHT(F, n + 24) \
    EIGHT(F, n + 32) EIGHT(F, n + 40) EIGHT(F, n + 48) EIGHT(F, n + 56)

#define AND(n) (all = n + 1) != x &&
#define OR(n) (any = n + 1) == x ||
kernel void logical_chains(global int *a)
{
    int x = a[get_global_id(0)], all, any;
    int found = !(SIXTY_FOUR(AND, 0) 1) & (SIXTY_FOUR(OR, 0) 0);
    a[get_global_id(0)] = 10000 * found + 100 * all + any;
}

#define CASE(n) if (x == n) x = 3 * x + 1; else
#define CASES(n) SIXTY_FOUR(CASE, n) SIXTY_FOUR(CASE, n + 64) SIXTY_FOUR(CASE, n + 128)
kernel void else_if_chain(global int *a)
{
    int x = a[get_global_id(0)];
    CASES(0) CASES(192) CASES(384) x = -1;
    a[get_global_id(0)] = x;
}

#define LINK(name, next) int *name(int *p) { *p += *p & 1 ? 3 * *p : 1; *next(p) -= 2; return p; }
#define LINKS(a, b) LINK(a##4, b##1) LINK(a##3, a##4) LINK(a##2, a##3) LINK(a##1, a##2)
int *f1(int *p) { return p; }
LINKS(e, f) LINKS(d, e) LINKS(c, d) LINKS(b, c) LINKS(a, b)
kernel void call_chain(global int *a)
{
    int x = a[get_global_id(0)];
    a[get_global_id(0)] = *a1(&x);
}

#define MOVE(n) *table[(x * n + n / 3) & 15] = n;
kernel void wide_choices(global int *a)
{
    int x = a[get_global_id(0)];
    int b = 1, c = 2, d = 3, e = 4, f = 5, g = 6, h = 7, i = 8, j = 9, k = 10, l = 11, m = 12, n[] = {13, 14, 15, 16};
    int *table[] = {&b, &c, &d, &e, &f, &g, &h, &i, &j, &k, &l, &m, n, n + 1, n + 2, n + 3};
    EIGHT(MOVE, 0) EIGHT(MOVE, 8) EIGHT(MOVE, 16) EIGHT(MOVE, 24) EIGHT(MOVE, 32)
    a[get_global_id(0)] = b + 2 * e + 3 * m + 5 * n[2];
}

#define STEP(from, to) s##from: x = x * 1103515245 + from; if ((x >> 16) % 3 == 0 && ++jumps < 40) goto s##to;
kernel void tangle(global uint *a)
{
    uint x = a[get_global_id(0)], jumps = 0;
    STEP(1, 18) STEP(2, 16) STEP(3, 14) STEP(4, 12) STEP(5, 11) STEP(6, 10) STEP(7, 9) STEP(8, 20)
    STEP(9, 8) STEP(10, 7) STEP(11, 6) STEP(12, 5) STEP(13, 9) STEP(14, 4) STEP(15, 15) STEP(16, 3)
    STEP(17, 11) STEP(18, 2) STEP(19, 13) STEP(20, 1)
    a[get_global_id(0)] = x;
}
