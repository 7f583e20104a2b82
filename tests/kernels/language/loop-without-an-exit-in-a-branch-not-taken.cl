/*!
[config]
name: A loop that has no exit does no harm where no work-item enters it
clc_version_min: 12
kernel_name: stop_or_serve

[test]
name: the branch that ends
dimensions: 1
global_size: 1 0 0
arg_in: 0 buffer int[2] 5 1
arg_out: 0 buffer int[2] 7 1
arg_in: 1 buffer ulong[1] 0
arg_in: 2 int 1
!*/

typedef struct {
    global int *volatile cell;
} Mailbox;

kernel void stop_or_serve(global int *cells, global Mailbox *mailbox, int stops)
{
    mailbox->cell = cells + 1;
    if (stops) {
        if (*mailbox->cell != 1)
            return;
        cells[0] = 7;
    } else {
        for (;;)
            cells[1] = *mailbox->cell;
    }
}
