// libclc's tgamma is exp(lgamma), which misses the bound by far.

// 1 / gamma(1 + r), for |r| up to 1/2.
HELPER real inverse_gamma_near_one(real r) {
#if BITS == 32
  return POLYNOMIAL(r, 1, 0x1.2788dp-1f, -0x1.4fcf44p-1f, -0x1.581832p-5f, 0x1.5513e6p-3f,
                    -0x1.59853cp-5f, -0x1.3c4022p-7f, 0x1.d165cep-8f, -0x1.1614b6p-10f);
#else
  return POLYNOMIAL(r, 1, 0x1.2788cfc6fb619p-1, -0x1.4fcf4026afa2ep-1, -0x1.5815e8fa270cep-5,
                    0x1.5512320b44009p-3, -0x1.59af103c3238bp-5, -0x1.3b4af2848dc6dp-7,
                    0x1.d919c5268c1a7p-8, -0x1.317112c922bcep-10, -0x1.c364fc17b6353p-13,
                    0x1.0c8a775e579adp-13, -0x1.51cf17e7c3c41p-16, -0x1.4fa994a3cf016p-20,
                    0x1.304ad67a01f48p-20, -0x1.b9ebf652d28bep-23, 0x1.4e1da42ad847dp-28,
                    0x1.66641d4fa3a16p-28);
#endif
}

// Steps to the nearest argument around 1 by gamma(x + 1) = x * gamma(x). Every factor is exact,
// and their product is kept to twice the precision.
EXPORT(real, tgamma)(real x) {
  real n = __builtin_elementwise_roundeven(x);
  if (is_nan(x) || (x < 0 && x == n))
    return NAN;
  if (x > BY_TYPE(36, 172))
    return INFINITY;
  if (x < BY_TYPE(-43, -185))
    return flip_sign(0, (word)(signed_word)__builtin_elementwise_floor(x) << (BITS - 1));
  real inverse = inverse_gamma_near_one(x - n);
  if (n == 0)
    return 1 / (inverse * x);

  const int headroom = BY_TYPE(64, 256);
  real high = power_of_two(-headroom), low = 0;
  real factor = n > 0 ? x - n + 1 : x;
#pragma nounroll
  for (int count = absolute(n - 1); count > 0; --count) {
    real product = high * factor;
    low = muladd(low, factor, close_fma(high, factor, -product));
    high = product;
    factor += 1;
  }
  real product = high + low;
  return NAME(ldexp)((n > 0 ? product : 1) / (n > 0 ? inverse : inverse * product),
                     n > 0 ? headroom : -headroom);
}
