#include "compiler/lower/transforms/regularize/lanes.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::transforms {

unsigned laneCount(const Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

Values extractLanes(IRBuilderBase &builder, Value *value) {
  if (!value->getType()->isVectorTy())
    return {value};
  Values lanes;
  for (unsigned lane = 0; lane < laneCount(value->getType()); ++lane)
    lanes.push_back(builder.CreateExtractElement(value, builder.getInt32(lane)));
  return lanes;
}

Value *combineLanes(IRBuilderBase &builder, Type *type, ArrayRef<Value *> lanes) {
  if (!type->isVectorTy())
    return lanes.front();
  Value *vector = PoisonValue::get(type);
  for (auto [index, lane] : enumerate(lanes))
    vector = builder.CreateInsertElement(vector, lane, builder.getInt32(index));
  return vector;
}

iterator_range<Use *> dataOperands(Instruction &instruction) {
  auto *call = dyn_cast<CallInst>(&instruction);
  return call ? call->args() : instruction.operands();
}

Values repeatForLanes(IRBuilderBase &builder, Instruction &instruction, ArrayRef<Values> operands) {
  Type *laneType = instruction.getType()->getScalarType();
  Values results;
  for (unsigned lane = 0; lane < laneCount(instruction.getType()); ++lane) {
    Values scalars;
    for (const Values &operand : operands)
      scalars.push_back(operand[operand.size() == 1 ? 0 : lane]);
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
      results.push_back(builder.CreateIntrinsic(laneType, call->getIntrinsicID(), scalars,
                                                isa<FPMathOperator>(call) ? call : nullptr));
      continue;
    }
    Instruction *copy = instruction.clone();
    copy->mutateType(laneType);
    for (auto [index, scalar] : enumerate(scalars))
      copy->setOperand(index, scalar);
    results.push_back(builder.Insert(copy));
  }
  return results;
}

Value *scalarize(IRBuilderBase &builder, Instruction &instruction) {
  SmallVector<Values, 3> operands;
  for (Value *operand : dataOperands(instruction))
    operands.push_back(extractLanes(builder, operand));
  return combineLanes(builder, instruction.getType(),
                      repeatForLanes(builder, instruction, operands));
}

} // namespace clast::transforms
