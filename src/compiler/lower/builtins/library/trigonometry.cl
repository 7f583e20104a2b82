// Sine, cosine and tangent of floats.

// Word `index` of 2 / pi, where the first word is its integer part. Selects spare the module a
// table.
HELPER uint two_over_pi(int index, int first) {
  const uint words[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                        0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
  uint result = words[first];
#pragma unroll
  for (int i = 1; i < 5; ++i)
    result = index >= i ? words[first + i] : result;
  return result;
}

// Payne and Hanek's reduction of a large angle: only 96 bits of 2 / pi matter to the product's
// fraction and its last two integer bits. Gives the rest and the number of quarter turns.
EXPORT(float2, reduce_large_angle)(float x) {
  uint significand = (bits_of(x) & (IMPLICIT_BIT - 1)) | IMPLICIT_BIT;
  int position = (bits_of(x) >> 23) - 120;
  uint window[3];
#pragma unroll
  for (int i = 0; i < 3; ++i)
    window[i] = __builtin_elementwise_fshl(two_over_pi(position >> 5, i),
                                           two_over_pi(position >> 5, i + 1), (uint)position);
  ulong turns = ((ulong)(significand * window[0]) << 32) + (ulong)significand * window[1] +
                ((ulong)significand * window[2] >> 32);

  long fraction = turns << 2;
  uint quarters = (turns >> 62) + (fraction < 0);
  ulong size = __builtin_elementwise_abs(fraction);
  int zeros = __builtin_clzg(size | 1);
  const uint half_pi = 0xc90fdaa2;
  float rest = (float)(uint)((size << zeros >> 32) * half_pi >> 32) * power_of_two(-31 - zeros);
  return (float2)(x == INFINITY ? NAN : fraction < 0 ? -rest : rest, quarters);
}

// For x >= 0: x is n * pi / 2 + rest.
HELPER Reduction reduce_angle(float x) {
  float rounded = muladd(x, M_2_PI_F, ROUNDER);
  float n = rounded - ROUNDER;
  Reduction reduced = {bits_of(rounded), x};
  if (FUSES_FMA) {
    reduced.rest = __builtin_fmaf(n, -0x1.921fb6p0f, reduced.rest);
    reduced.rest = __builtin_fmaf(n, 0x1.777a5cp-25f, reduced.rest);
    reduced.rest = __builtin_fmaf(n, 0x1.ee59dap-50f, reduced.rest);
  } else {
    // Parts of 12 bits have exact products.
    float high = muladd(n, 0x1.2aep-18f, muladd(n, -0x1.922p0f, x));
    reduced.rest = muladd(n, -0x1.184698p-44f, muladd(n, 0x1.deap-31f, high));
  }
  if (__builtin_expect(x > (FUSES_FMA ? 0x1p16f : 0x1p12f), false)) {
    float2 large = NAME(reduce_large_angle)(x);
    reduced = (Reduction){large.y, large.x};
  }
  return reduced;
}

EXPORT(float2, sincos)(float x) {
  Reduction reduced = reduce_angle(absolute(x));
  float r = reduced.rest, square = r * r;
  float sine =
      muladd(r * square, POLYNOMIAL(square, -0x1.555544p-3f, 0x1.1106c8p-7f, -0x1.991c94p-13f), r);
  float cosine = POLYNOMIAL(square, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c16p-10f, 0x1.99defep-16f);
  uint n = reduced.n;
  return (float2)(flip_sign(n & 1 ? cosine : sine, (n << 30 ^ bits_of(x)) & SIGN_BIT),
                  flip_sign(n & 1 ? sine : cosine, (n + 1) << 30 & SIGN_BIT));
}

EXPORT(float, tan)(float x) {
  Reduction reduced = reduce_angle(absolute(x));
  float r = reduced.rest, square = r * r;
  float series = POLYNOMIAL(square, 0x1.5554bep-2f, 0x1.1134p-3f, 0x1.b4c35cp-5f, 0x1.95b372p-6f,
                            0x1.54857ep-9f, 0x1.3d821p-7f);
  float tangent = muladd(r * square, series, r);
  return flip_sign(reduced.n & 1 ? -native_recip(tangent) : tangent, sign_of(x));
}
