#include "runtime/matrices.h"

#include "spirv/newer.h"
#include "spirv/rewriting.h"
#include "support/text.h"

#include <algorithm>
#include <bit>

namespace clast::runtime {
namespace {

/// In the order of VkComponentTypeKHR.
constexpr const char *componentNames[] = {"half", "float", "double", "char", "short", "int",
                                          "long", "uchar", "ushort", "uint", "ulong"};
constexpr uint32_t firstSigned = 3;
constexpr uint32_t firstUnsigned = 7;

enum Use : uint32_t { A, B, Accumulator };
/// The bit of OpCooperativeMatrixMulAddKHR's operands that follows the signs of its four matrices.
constexpr uint32_t saturates = 0x10;

/// A module's integers have no sign, so `component` is the unsigned type.
struct Matrix {
  uint32_t component = 0, rows = 0, columns = 0, use = 0;

  bool operator==(const Matrix &) const = default;
};

uint32_t withoutSign(uint32_t component) {
  return component >= firstSigned && component < firstUnsigned
             ? component + firstUnsigned - firstSigned
             : component;
}

bool isPartOf(const Matrix &matrix, const MatrixProduct &product) {
  const auto [a, b, c, result] = product.components;
  return matrix == Matrix{withoutSign(a), product.m, product.k, A} ||
         matrix == Matrix{withoutSign(b), product.k, product.n, B} ||
         matrix == Matrix{withoutSign(c), product.m, product.n, Accumulator} ||
         matrix == Matrix{withoutSign(result), product.m, product.n, Accumulator};
}

MatrixProduct productOf(const std::array<Matrix, 4> &matrices, uint32_t flags) {
  MatrixProduct product = {matrices[0].rows, matrices[1].columns, matrices[0].columns};
  for (size_t index = 0; index < matrices.size(); ++index) {
    const uint32_t component = matrices[index].component;
    const bool isSigned = (flags >> index & 1) != 0 && component >= firstUnsigned;
    product.components[index] = isSigned ? component + firstSigned - firstUnsigned : component;
  }
  product.saturates = (flags & saturates) != 0;
  return product;
}

std::string nameOf(uint32_t component) {
  return component < std::size(componentNames) ? componentNames[component] : "unknown";
}

/// Follows a module's instructions, and describes the first thing that the device lacks.
class Checker {
public:
  explicit Checker(const std::vector<MatrixProduct> &offered) : offered(offered) {}

  std::string check(const spirv::Instruction &instruction) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    const spv::Op opcode = instruction.opcode;
    if (opcode == spv::OpTypeFloat || opcode == spv::OpTypeInt) {
      const uint32_t widening = std::countr_zero(operand(1) / 8);
      numbers[operand(0)] = opcode == spv::OpTypeInt ? firstUnsigned + widening : widening - 1;
    } else if (opcode == spv::OpConstant) {
      numbers[operand(1)] = operand(2);
    } else if (opcode == newer::OpTypeCooperativeMatrix) {
      const Matrix matrix = matrices[operand(0)] = {numbers[operand(1)], numbers[operand(3)],
                                                    numbers[operand(4)], numbers[operand(5)]};
      if (std::ranges::none_of(offered, [&](const auto &each) { return isPartOf(matrix, each); }))
        return "a matrix of " + std::to_string(matrix.rows) + " by " +
               std::to_string(matrix.columns) + ' ' + nameOf(matrix.component);
    } else if (opcode == spv::OpName || opcode == spv::OpDecorate ||
               !matrices.contains(operand(0))) {
      return "";
    } else {
      // Only an instruction with a result has a type as its first operand.
      matrices[operand(1)] = matrices[operand(0)];
    }
    if (opcode != newer::OpCooperativeMatrixMulAdd)
      return "";
    const MatrixProduct product = productOf(
        {matrices[operand(2)], matrices[operand(3)], matrices[operand(4)], matrices[operand(0)]},
        operand(5));
    return std::ranges::count(offered, product) == 0 ? "the product " + describe(product) : "";
  }

private:
  const std::vector<MatrixProduct> &offered;
  /// The values of constants, and the components that types are.
  std::map<spirv::Id, uint32_t> numbers;
  /// By the ID of a type or of a value.
  std::map<spirv::Id, Matrix> matrices;
};

} // namespace

std::vector<MatrixProduct> findMatrixProducts(const InstanceFunctions &vk,
                                              VkPhysicalDevice device) {
  uint32_t count = 0;
  vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, &count, nullptr);
  std::vector<VkCooperativeMatrixPropertiesKHR> all(
      count, {.sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
  vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, &count, all.data());
  std::vector<MatrixProduct> products;
  for (const VkCooperativeMatrixPropertiesKHR &each : all) {
    const std::array<uint32_t, 4> components = {each.AType, each.BType, each.CType,
                                                each.ResultType};
    if (static_cast<uint32_t>(each.scope) == spv::ScopeSubgroup &&
        std::ranges::max(components) < std::size(componentNames))
      products.push_back(
          {each.MSize, each.NSize, each.KSize, components, each.saturatingAccumulation != 0});
  }
  return products;
}

std::string describe(const MatrixProduct &product) {
  const auto [a, b, c, result] = product.components;
  return std::to_string(product.m) + 'x' + std::to_string(product.n) + 'x' +
         std::to_string(product.k) + ' ' + nameOf(a) + " * " + nameOf(b) + " + " + nameOf(c) +
         " = " + nameOf(result) + (product.saturates ? ", saturating" : "");
}

Status checkMatrices(std::span<const uint32_t> module, const Adapter &adapter) {
  Result<spirv::Instructions> instructions = spirv::parse(module);
  if (!instructions)
    return Failure{Fault::InvalidModule, instructions.error().message};
  Checker checker(adapter.matrixProducts);
  for (const spirv::Instruction &instruction : *instructions) {
    std::string missing = checker.check(instruction);
    if (missing.empty())
      continue;
    missing = "the module has " + missing + ", but " + adapter.name + " has only these products:";
    for (const MatrixProduct &product : adapter.matrixProducts)
      missing += "\n  " + describe(product);
    return Failure{Fault::Unsupported, missing};
  }
  return {};
}

} // namespace clast::runtime
