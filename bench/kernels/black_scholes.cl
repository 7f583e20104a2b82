// Abramowitz and Stegun, formula 26.2.17.
float normal_cdf(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d));
  float series =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.39894228f * exp(-0.5f * d * d) * series;
  return d > 0.0f ? 1.0f - tail : tail;
}

kernel void price(global const float *spots, global const float *strikes, global const float *years,
                  global float *calls, global float *puts, float rate, float volatility) {
  size_t i = get_global_id(0);
  float spot = spots[i];
  float strike = strikes[i];
  float t = years[i];
  float spread = volatility * sqrt(t);
  float d1 = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * t) / spread;
  float n1 = normal_cdf(d1);
  float n2 = normal_cdf(d1 - spread);
  float discounted = strike * exp(-rate * t);
  calls[i] = spot * n1 - discounted * n2;
  puts[i] = discounted * (1.0f - n2) - spot * (1.0f - n1);
}
