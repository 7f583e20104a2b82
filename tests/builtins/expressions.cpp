#include "expressions.h"

#include "clast/options.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>
#include <random>

using llvm::formatv;

namespace clast::tests {
namespace {

uint64_t truncate(uint64_t bits, const Type &type) { return bits & llvm::maxUIntN(type.bits); }

bool isNan(uint64_t bits, const Type &type) {
  const unsigned fraction = type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
  const uint64_t magnitude = llvm::maxUIntN(type.bits - 1);
  return type.isFloat && (bits & magnitude) > magnitude >> fraction << fraction;
}

/// Each operand and each result has a region of `stride` bytes in its buffer.
std::string kernelFor(const Type &type, unsigned lanes, size_t stride,
                      const std::vector<Expression> &expressions) {
  const std::string width = lanes == 1 ? "" : std::to_string(lanes);
  std::string source = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#define vload(index, from) (from)[index]
#define vstore(value, index, to) (to)[index] = (value)
kernel void evaluate(global uchar *in, global uchar *out) {
  size_t id = get_global_id(0);
)";
  for (const size_t index : {0, 1, 2})
    source += formatv("  {0}{1} {2} = vload{1}(id, (global {0} *)(in + {3}));\n", type.name, width,
                      "xyz"[index], index * stride);
  for (size_t index = 0; index < expressions.size(); ++index) {
    std::string text = expressions[index].text;
    for (size_t at = 0; (at = text.find('#')) != std::string::npos;)
      text.replace(at, 1, width);
    source += formatv("  vstore{0}({1}, id, (global {2} *)(out + {3}));\n", width, text,
                      expressions[index].result.name, index * stride);
  }
  return source + "}\n";
}

} // namespace

bool ExpressionTest::has(const Type &type) const {
  return !type.isFloat || type.bits == 32 ||
         (type.bits == 16 ? options.device.float16 : options.device.float64);
}

void ExpressionTest::check(const Type &type, unsigned lanes, std::vector<Operands> samples,
                           const std::vector<Expression> &expressions) const {
  samples.resize(llvm::alignTo(samples.size(), 64 * lanes));
  const size_t stride = samples.size() * sizeof(uint64_t);
  Bytes in(3 * stride);
  Bytes out(expressions.size() * stride);
  for (size_t index = 0; index < samples.size(); ++index)
    for (const size_t operand : {0, 1, 2}) {
      uint64_t &bits = samples[index][operand];
      bits = truncate(bits, type);
      std::memcpy(&in[operand * stride + index * type.bits / 8], &bits, type.bits / 8);
    }
  run(kernelFor(type, lanes, stride, expressions), {&in, &out},
      {.globalSize = {samples.size() / lanes, 1, 1}});

  const uint8_t *region = out.data();
  for (const auto &[result, text, reference] : expressions) {
    for (size_t index = 0; index < samples.size(); ++index) {
      const Operands &operands = samples[index];
      uint64_t found = 0;
      std::memcpy(&found, region + index * result.bits / 8, result.bits / 8);
      const uint64_t expected = truncate(reference(operands).value_or(found), result);
      if (found == expected || (isNan(found, result) && isNan(expected, result)))
        continue;
      ADD_FAILURE() << formatv("{0} of {1} {2:x}, {3:x}, {4:x} gives {5:x}, not {6:x}", text,
                               type.name, operands[0], operands[1], operands[2], found, expected)
                           .str();
      break;
    }
    region += stride;
  }
}

std::vector<Operands> integerSamples() {
  std::vector<uint64_t> edges;
  for (const unsigned bit : {0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63})
    for (const int step : {-1, 0, 1})
      edges.insert(edges.end(), {(1ULL << bit) + step, -(1ULL << bit) + step});
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  const auto any = [&] {
    return static_cast<uint64_t>(static_cast<int64_t>(random()) >> random() % 64);
  };
  std::vector<Operands> samples;
  for (const uint64_t x : edges)
    for (const uint64_t y : edges)
      samples.insert(samples.end(),
                     {{x, y, edges[random() % edges.size()]}, {any(), any(), any()}});
  return samples;
}

} // namespace clast::tests
