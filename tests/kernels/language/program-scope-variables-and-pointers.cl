/*!
[config]
name: Program-scope and static variables, with pointers among their initial values
clc_version_min: 12
build_options: -cl-std=CL2.0
kernel_name: walk

[test]
name: a list that is linked at compile time
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[1] 2
arg_out: 1 buffer int[5] 321 101 102 98 1
!*/

typedef struct Node { global struct Node *next; char value; } Node;

Node third = {0, 1}, second = {&third, 2}, first = {&second, 3};
global Node *head = &first;
constant char *global words[] = {"zero", "one", "ab" + 1};
bool visited;

static int next_ticket(void)
{
    static int ticket = 100;
    return ++ticket;
}

kernel void walk(global const int *in, global int *out)
{
    int digits = 0;
    for (Node *node = head; node; node = node->next)
        digits = 10 * digits + node->value, visited = true;
    out[0] = digits;
    out[1] = next_ticket();
    out[2] = next_ticket();
    out[3] = *words[in[0]];
    out[4] = visited;
}
