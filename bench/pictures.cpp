#include "benchmarks.h"

#include "support/embedded_file.h"

#include <algorithm>
#include <cmath>
#include <span>

CLAST_EMBEDDED_FILE(convolution_source)
CLAST_EMBEDDED_FILE(image_filter_source)
CLAST_EMBEDDED_FILE(ray_tracer_source)

namespace bench {
namespace {

/// The index of a pixel's neighbour in a square picture whose edges repeat.
size_t neighbour(size_t pixel, int dx, int dy, size_t side) {
  auto moved = [side](size_t position, int by) {
    return std::clamp(static_cast<int>(position) + by, 0, static_cast<int>(side) - 1);
  };
  return moved(pixel / side, dy) * side + moved(pixel % side, dx);
}

double channelOf(uint32_t pixel, int channel) { return (pixel >> 8 * channel & 0xff) / 255.0; }

struct Vector {
  double x, y, z;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
  Vector operator-(Vector other) const { return *this + other * -1; }
  double dot(Vector other) const { return x * other.x + y * other.y + z * other.z; }
  Vector normalized() const { return *this * (1 / std::sqrt(dot(*this))); }
};

enum Material : cl_int { Matte, Mirror, Checkered };

struct Sphere {
  cl_float3 position;
  float radius;
  float shade;
  Material material;

  Vector centre() const { return {position.s[0], position.s[1], position.s[2]}; }
};

struct Hit {
  const Sphere *sphere = nullptr;
  double distance = INFINITY;
};

Hit nearestHit(std::span<const Sphere> spheres, Vector origin, Vector direction) {
  Hit hit;
  for (const Sphere &sphere : spheres) {
    Vector toCentre = sphere.centre() - origin;
    double along = toCentre.dot(direction);
    double square = along * along - toCentre.dot(toCentre) + sphere.radius * sphere.radius;
    if (square < 0)
      continue;
    if (double distance = along - std::sqrt(square); distance >= 1e-2 && distance < hit.distance)
      hit = {&sphere, distance};
  }
  return hit;
}

double trace(std::span<const Sphere> spheres, Vector origin, Vector direction, int bouncesLeft) {
  if (bouncesLeft == 0)
    return 0;
  auto [sphere, distance] = nearestHit(spheres, origin, direction);
  if (!sphere)
    return 0.6 + 0.4 * direction.y;
  Vector point = origin + direction * distance;
  Vector normal = (point - sphere->centre()).normalized();
  if (sphere->material == Mirror)
    return sphere->shade *
           trace(spheres, point, direction - normal * (2 * direction.dot(normal)), bouncesLeft - 1);
  bool isDark =
      sphere->material == Checkered && std::fmod(std::floor(point.x) + std::floor(point.z), 2) != 0;
  Vector sun = Vector{1, 2, -1}.normalized();
  double facing = nearestHit(spheres, point, sun).sphere ? 0 : std::max(normal.dot(sun), 0.0);
  return sphere->shade * (isDark ? 0.5 : 1) * (0.1 + 0.9 * facing);
}

} // namespace

void convolution(Trial &trial) {
  constexpr int radius = 3;
  constexpr size_t taps = 2 * radius + 1;
  size_t side = trial.size(8192, 128);
  std::vector<float> in = trial.random.floats(side * side, 0, 1);
  std::vector<float> weights = trial.random.floats(taps * taps, -1, 1);
  Buffer<float> out = trial.output<float>(in.size());
  trial.launch("convolve", {side, side}, {16, 16}, trial.input(in), out, trial.input(weights),
               cl_int(side), cl_int(side));
  trial.measure(convolution_source());

  std::vector<float> result = trial.read(out);
  for (size_t i : trial.samples(in.size(), 20000)) {
    double sum = 0;
    const float *weight = weights.data();
    for (int dy = -radius; dy <= radius; ++dy)
      for (int dx = -radius; dx <= radius; ++dx)
        sum += double{in[neighbour(i, dx, dy, side)]} * *weight++;
    expectNear(result[i], sum, 2e-5, i);
  }
}

void imageFilter(Trial &trial) {
  constexpr int radius = 2;
  constexpr float spaceFalloff = 0.125F;
  constexpr float colourFalloff = 2;
  size_t side = trial.size(4096, 96);
  std::vector<uint32_t> in = trial.random.words(side * side);
  Image out = trial.image(side, side);
  trial.launch("bilateral", {side, side}, {}, trial.image(side, side, in.data()), out, spaceFalloff,
               colourFalloff);
  trial.measure(image_filter_source());

  std::vector<uint32_t> result = trial.read(out);
  for (size_t i : trial.samples(in.size(), 5000)) {
    std::array<double, 4> sums{};
    double total = 0;
    for (int dy = -radius; dy <= radius; ++dy) {
      for (int dx = -radius; dx <= radius; ++dx) {
        uint32_t pixel = in[neighbour(i, dx, dy, side)];
        double square = 0;
        for (int c = 0; c < 4; ++c)
          square += std::pow(channelOf(pixel, c) - channelOf(in[i], c), 2);
        double weight =
            std::exp(-double{spaceFalloff} * (dx * dx + dy * dy) - colourFalloff * square);
        for (int c = 0; c < 4; ++c)
          sums[c] += weight * channelOf(pixel, c);
        total += weight;
      }
    }
    for (int c = 0; c < 4; ++c)
      expectNear(channelOf(result[i], c), sums[c] / total, 1 / 255.0, i);
  }
}

void rayTracer(Trial &trial) {
  size_t side = trial.size(4096, 96);
  Random &random = trial.random;
  std::vector<Sphere> spheres = {{{{0, -54, 12}}, 50, 0.9F, Checkered}};
  while (spheres.size() < 64)
    spheres.push_back({{{random.between(-6, 6), random.between(-3, 6), random.between(8, 18)}},
                       random.between(0.4F, 1.1F),
                       random.between(0.5F, 1),
                       static_cast<Material>(random.below(3))});
  Buffer<float> picture = trial.output<float>(side * side);
  trial.launch("trace", {side, side}, {8, 8}, trial.input(spheres), cl_int(spheres.size()),
               picture);
  trial.measure(ray_tracer_source());

  // Rounding decides which side of an edge a grazing ray passes, so a few pixels may differ.
  std::vector<float> result = trial.read(picture);
  constexpr size_t sampleCount = 5000;
  size_t differing = 0;
  for (size_t i : trial.samples(side * side, sampleCount)) {
    auto coordinate = [side](size_t pixel) {
      return static_cast<double>(pixel) / static_cast<double>(side) - 0.5;
    };
    Vector direction = Vector{coordinate(i % side), -coordinate(i / side), 1}.normalized();
    double expected = trace(spheres, {}, direction, 4);
    if (!(std::abs(result[i] - expected) <= 5e-3) && ++differing > sampleCount / 200)
      expectNear(result[i], expected, 0, i);
  }
}

} // namespace bench
