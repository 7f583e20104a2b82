#pragma once

#include <string_view>

namespace clast::builtins {

/// OpenCL C that the front end puts before every source: the built-ins that Clang's table lacks.
inline constexpr std::string_view declarations = R"(
#pragma clang system_header
#ifdef cl_arm_integer_dot_product_int8
#define __CLAST_BUILTIN __attribute__((overloadable, const))
__CLAST_BUILTIN uint arm_dot(uchar4, uchar4);
__CLAST_BUILTIN int arm_dot(char4, char4);
__CLAST_BUILTIN uint arm_dot_acc(uchar4, uchar4, uint);
__CLAST_BUILTIN int arm_dot_acc(char4, char4, int);
__CLAST_BUILTIN uint arm_dot_acc(ushort2, ushort2, uint);
__CLAST_BUILTIN int arm_dot_acc(short2, short2, int);
__CLAST_BUILTIN uint arm_dot_acc_sat(uchar4, uchar4, uint);
__CLAST_BUILTIN int arm_dot_acc_sat(char4, char4, int);
#undef __CLAST_BUILTIN
#endif
#if __OPENCL_C_VERSION__ >= 200 && !defined(__opencl_c_device_enqueue)
int get_default_queue(void)
    __attribute__((overloadable, unavailable("device-side enqueue is not supported")));
#endif
)";

} // namespace clast::builtins
