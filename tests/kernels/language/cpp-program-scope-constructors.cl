/*!
[config]
name: C++ for OpenCL: program-scope objects with constructors and destructors
clc_version_min: 12
build_options: -cl-std=CLC++2021
kernel_name: look_up

[test]
name: tables that loops fill
dimensions: 1
global_size: 4 0 0
arg_in: 0 buffer int[4] 0 7 300 999
arg_out: 1 buffer int[12] 0 1000 6 49 1003 12 90000 1000 6 998001 1003 12
!*/

struct Squares {
    int values[1000];
    int count = 0;
    Squares() { for (int &value : values) value = count * count, ++count; }
    ~Squares() { count = 0; }
};

struct Offset {
    int value;
    Offset(int base, int step) : value(max(base, 5) + step) {}
};

struct Three {
    short value;
    Three() : value(rint(6 * sinpi(1.0f / 6) * exp(0.0f) * rsqrt(1.0f) * native_log2((float2)2).y)) {}
};

global Squares squares;
global Offset offsets[2] = {{squares.count, 0}, {squares.count, 3}};
global Three threes[40];
global Three *middle = threes + (&threes[30] - &threes[10]);
global int4 scale = (int4)(2, 4, 2, 4) * squares.values[1];

kernel void look_up(global const int *in, global int *out)
{
    const int id = get_global_id(0);
    out[3 * id] = squares.values[in[id]];
    out[3 * id + 1] = offsets[id & 1].value;
    out[3 * id + 2] = middle[in[id] % 20].value * scale[id];
}
