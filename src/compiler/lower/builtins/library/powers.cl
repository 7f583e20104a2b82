// Powers of floats.

// log2(x) as a sum of two floats, good to 28 bits.
HELPER float2 wide_log2(float x) {
  NearOne parts = near_one(x);
  float f = parts.fraction;
  // ln(1 + f) is 2 atanh(f / (2 + f)).
  float inverse = native_recip(2 + f);
  float s = f * inverse;
  float s_low = close_fma(-s, f, muladd(s, -2, f)) * inverse;
  float square = s * s;
  float series = POLYNOMIAL(square, 0x1.55557ap-2f, 0x1.995edap-3f, 0x1.31dfeap-3f);
  float tail = muladd(square, muladd(s, series, s_low), s_low);

  float product = s * (2 * LOG2_E);
  float low = close_fma(s, 2 * LOG2_E, -product);
  low = muladd(tail, 2 * LOG2_E, muladd(s, 2 * LOG2_E_LOW, low));
  float high = parts.exponent + product;
  low += parts.exponent - high + product;
  float sum = high + low;
  return (float2)(with_log_edges(x, sum), high - sum + low);
}

// x to the power y + y_low. A zero exponent or a logarithm of zero, with the other infinite, gives
// NaN, as does a negative x.
HELPER float power(float x, float y, float y_low) {
  float2 logarithm = wide_log2(x);
  float high = y * logarithm.x;
  float low = muladd(y, logarithm.y, close_fma(y, logarithm.x, -high));
  if (y_low != 0)
    low = muladd(y_low, logarithm.x, low);
  Reduction reduced = reduce(high, 1, 1, 0);
  float rest = absolute(high) < EXPONENT_LIMIT ? reduced.rest + low : reduced.rest;
  return scale_by(exp2_near_zero(rest), reduced.n);
}

HELPER float with_sign_if(bool odd, float x, float magnitude) {
  return flip_sign(magnitude, odd ? sign_of(x) : 0);
}

// A wide integer as a sum of two floats.
HELPER float2 wide_integer(int n) {
  int low = n % 256;
  float sum = (float)(n - low) + low;
  return (float2)(sum, (float)(n - low) - sum + low);
}

EXPORT(float, pow)(float x, float y) {
  float size = absolute(x);
  float result = size == 1 && (x == 1 || !is_nan(y)) ? 1 : power(size, y, 0);
  if (__builtin_expect(sign_of(x) != 0, false)) {
    result = with_sign_if(is_integer(y) && !is_integer(y / 2), x, result);
    result = !is_integer(y) && size != 0 && size != INFINITY ? NAN : result;
  }
  return y == 0 ? 1 : result;
}

EXPORT(float, powr)(float x, float y) { return power(x, y, 0); }

EXPORT(float, pown)(float x, int n) {
  float2 y = wide_integer(n);
  return n == 0 ? 1 : with_sign_if(n & 1, x, power(absolute(x), y.x, y.y));
}

EXPORT(float, rootn)(float x, int n) {
  float2 degree = wide_integer(n);
  float y = native_recip(degree.x);
  float y_low = muladd(-y, degree.y, close_fma(-y, degree.x, 1)) * y;
  float result = with_sign_if(n & 1, x, power(absolute(x), y, y_low));
  return n == 0 || (x < 0 && !(n & 1)) ? NAN : result;
}

// For relaxed accuracy.

EXPORT(float, native_pow)(float x, float y) {
  float result = native_exp2(y * native_log2(absolute(x)));
  return y == 0 ? 1 : with_sign_if(!is_integer(y / 2), x, result);
}

EXPORT(float, native_pown)(float x, int n) {
  return n == 0 ? 1 : with_sign_if(n & 1, x, native_exp2(n * native_log2(absolute(x))));
}
