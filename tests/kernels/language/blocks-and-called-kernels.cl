/*!
[config]
name: Blocks, and a kernel that calls a kernel
clc_version_min: 12
build_options: -cl-std=CL2.0
kernel_name: outer

[test]
name: two work-items
dimensions: 1
global_size: 2 0 0
arg_in: 0 buffer int[2] 3 5
arg_in: 1 int 10
arg_out: 0 buffer int[2] 133 361
!*/

typedef struct { int add; char scale; } Step;

int (^const square)(int) = ^(int x) { return x * x; };

kernel void inner(global int *data, Step step)
{
    step.add *= step.scale;
    data[get_global_id(0)] += step.add;
}

kernel void outer(global int *data, int factor)
{
    const int id = get_global_id(0);
    Step step = {data[id], 2};
    int (^scaled)(int) = ^(int x) { return square(x) * factor + data[id] * step.add; };
    inner(data, step);
    data[id] = scaled(step.add) + square(step.add + 1);
}
