// The whole library for one type. The build compiles it with BITS defined as 32 and as 64.

// clang-format off
#include "real.cl"
#include "rounding.cl"
#include "arithmetic.cl"
#include "roots.cl"
#include "exponentials.cl"
#include "gamma.cl"
#include "libclc.cl"
#if BITS == 32
#include "powers.cl"
#include "trigonometry.cl"
#include "error_functions.cl"
#else
#include "double_trigonometry.cl"
#endif
