#include "compiler/lower/transforms/majority.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// The values that an expression is a function of.
using Inputs = SmallVector<Value *, 6>;

constexpr uint8_t inputTables[] = {0xf0, 0xcc, 0xaa};
constexpr uint8_t majorityTable = 0xe8;
constexpr unsigned mostOperations = 6;

bool isLogic(const Value *value) {
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && operation->isBitwiseLogicOp();
}

bool isAllOnes(const Value *value) {
  return isa<Constant>(value) && cast<Constant>(value)->isAllOnesValue();
}

uint8_t truthTable(const Value *value, const Inputs &inputs) {
  if (const auto *input = find(inputs, value); input != inputs.end())
    return inputTables[input - inputs.begin()];
  if (isAllOnes(value))
    return UINT8_MAX;
  const auto &operation = *cast<Instruction>(value);
  uint8_t left = truthTable(operation.getOperand(0), inputs);
  uint8_t right = truthTable(operation.getOperand(1), inputs);
  return operation.getOpcode() == Instruction::And  ? left & right
         : operation.getOpcode() == Instruction::Or ? left | right
                                                    : left ^ right;
}

Inputs lookThrough(Inputs inputs, Value *operation) {
  erase(inputs, operation);
  for (Value *operand : cast<Instruction>(operation)->operand_values())
    if (!isAllOnes(operand) && !is_contained(inputs, operand))
      inputs.push_back(operand);
  return inputs;
}

} // namespace

Value *asPlainMajority(Instruction &root) {
  if (root.getType()->isIntOrIntVectorTy(1) || !all_of(root.operand_values(), isLogic))
    return nullptr;
  Inputs inputs = {&root};
  for (unsigned step = 0; step < mostOperations; ++step) {
    std::optional<Inputs> fewest;
    for (Value *operation : make_filter_range(inputs, isLogic))
      if (Inputs next = lookThrough(inputs, operation); !fewest || next.size() < fewest->size())
        fewest = std::move(next);
    if (!fewest)
      break;
    inputs = std::move(*fewest);
    if (inputs.size() != 3 || truthTable(&root, inputs) != majorityTable)
      continue;
    IRBuilder<> builder(&root);
    Value *differsFromSecond = builder.CreateXor(inputs[0], inputs[1]);
    return builder.CreateXor(
        inputs[0], builder.CreateAnd(differsFromSecond, builder.CreateXor(inputs[0], inputs[2])));
  }
  return nullptr;
}

} // namespace clast::transforms
