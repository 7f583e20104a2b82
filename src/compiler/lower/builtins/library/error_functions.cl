// erf and erfc of floats.

// For x >= 0, erfc(x) is exp(-x^2) times a function that is smooth in t.
HELPER float erfc_of_size(float x) {
  x = x > 10.1f ? 10.1f : x;
  float t = native_divide(2, 2 + x);
  float factor = t * POLYNOMIAL(t - 0.5f, 0x1.058672p-1f, 0x1.5fd39p-1f, 0x1.1e2dc2p-1f,
                                0x1.2a7a6ap-3f, -0x1.604cf2p-3f, -0x1.a5972ap-4f, 0x1.8ee89p-4f,
                                0x1.7af4e2p-5f, -0x1.15d54ep-4f, 0x1.9a2e5ap-7f);
  float square = x * x;
  Reduction reduced = reduce(-square, LOG2_E, LN_2_HIGH, LN_2_LOW);
  return scale_by(factor * exp_near_zero(reduced.rest - close_fma(x, x, -square)), reduced.n);
}

EXPORT(float, erfc)(float x) {
  float result = erfc_of_size(absolute(x));
  return x < 0 ? 2 - result : x == 0 ? 1 : result;
}

EXPORT(float, erf)(float x) {
  if (absolute(x) < 1)
    return x * POLYNOMIAL(x * x, 0x1.20dd74p0f, -0x1.8126dp-2f, 0x1.ce1f5p-4f, -0x1.b73e8ep-6f,
                          0x1.4f2deep-8f, -0x1.85099ep-11f, 0x1.fad4cp-15f);
  return flip_sign(1 - erfc_of_size(absolute(x)), sign_of(x));
}
