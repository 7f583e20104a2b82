/*!
[config]
name: -cl-mad-enable allows fusing, and no regrouping
clc_version_min: 12
build_options: -cl-mad-enable
dimensions: 1
global_size: 1 0 0

[test]
name: sums that cancel
kernel_name: cancel
arg_in: 0 buffer float[3] 2.6 100000000 1
arg_out: 1 buffer float[3] 3 0 3

[test]
name: each way to add a product
kernel_name: products
arg_in: 0 buffer float[8] 1 2 3 4 5 6 7 8
arg_out: 1 buffer float[9] 11 1 -1 -11 -34 70 33 23 15
!*/

kernel void cancel(global const float *in, global float *out)
{
    out[0] = (in[0] + 12582912.f) - 12582912.f;
    out[1] = (in[1] + in[2]) - in[1];
    out[2] = (in[0] * in[2] + 12582912.f) - 12582912.f;
}

kernel void products(global const float *in, global float *out)
{
    float p = in[1] * in[2], c = in[4];
    out[0] = p + c;
    out[1] = p - c;
    out[2] = c - p;
    out[3] = -p - c;
    out[4] = in[0] * in[7] - in[5] * in[6];
    float4 lanes = vload4(0, in) * vload4(1, in);
    out[5] = lanes.x + lanes.y + lanes.z + lanes.w;
    vstore3(lanes.wzy + vload3(0, in), 2, out);
}
