/*!
[config]
name: OpenCL C 3.1 has its macros and the built-ins that it makes core
build_options: -cl-std=CL3.1

[test]
kernel_name: core
dimensions: 1
global_size: 1 0 0
arg_out: 0 buffer uint[4] 310 310 0x80000000 70
arg_in: 1 uint 1
!*/

// Not in mode: minimal (the device reports OpenCL 3.0)

kernel void core(global uint *out, uint one) {
  out[0] = __OPENCL_C_VERSION__;
  out[1] = CL_VERSION_3_1;
  out[2] = bit_reverse(one);
  out[3] = dot((uchar4)(one, 2, 3, 4), (uchar4)(5, 6, 7, 8));
}
