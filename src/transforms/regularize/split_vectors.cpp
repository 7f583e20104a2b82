#include "transforms/regularize/passes.h"
#include "transforms/regularize/splitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool treatsLanesAlike(Instruction &instruction) {
  if (!instruction.getType()->isVectorTy())
    return false;
  if (isa<IntrinsicInst>(instruction))
    return !instruction.mayReadOrWriteMemory() &&
           Intrinsic::getBaseName(cast<IntrinsicInst>(instruction).getIntrinsicID()).count('.') ==
               1;
  return isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, GetElementPtrInst, CastInst>(
      instruction);
}

class VectorSplitter final : public Splitter {
public:
  VectorSplitter(Module &module, const Legality &legality, Diagnostics &diagnostics)
      : Splitter(module, diagnostics), legality(legality) {}

private:
  Shape shapeOf(Type *type) const override {
    return legality.lacksVector(type) ? Shape{type->getScalarType(), laneCount(type)} : Shape{};
  }

  Constant *partOfConstant(Constant *constant, unsigned index) const override {
    return constant->getAggregateElement(index);
  }

  Values rewriteOperation(Instruction &instruction) override {
    Values lanes = rewriteLanes(instruction);
    if (lanes.empty() || legality.lacksVector(instruction.getType()))
      return lanes;
    return {combineLanes(builder, instruction.getType(), lanes)};
  }

  Values lanesOf(Value *value) {
    return legality.lacksVector(value->getType()) ? partsOf(value) : extractLanes(builder, value);
  }

  Values rewriteLanes(Instruction &instruction) {
    if (isa<ExtractElementInst>(instruction))
      return {extract(lanesOf(instruction.getOperand(0)), instruction.getOperand(1))};
    if (isa<InsertElementInst>(instruction))
      return insert(lanesOf(instruction.getOperand(0)), instruction.getOperand(1),
                    instruction.getOperand(2));
    if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
      return rearrange(*shuffle);
    if (!treatsLanesAlike(instruction))
      return {};
    SmallVector<Values, 3> operands;
    for (Value *operand : dataOperands(instruction))
      operands.push_back(lanesOf(operand));
    return repeatForLanes(builder, instruction, operands);
  }

  /// `whenEqual` if the index names the lane, otherwise `otherwise`.
  Value *choose(Value *index, size_t lane, Value *whenEqual, Value *otherwise) {
    if (!isUIntN(index->getType()->getIntegerBitWidth(), lane))
      return otherwise;
    Value *isLane = builder.CreateICmpEQ(index, ConstantInt::get(index->getType(), lane));
    if (auto *known = dyn_cast<Constant>(isLane))
      return known->isOneValue() ? whenEqual : otherwise;
    return builder.CreateSelect(isLane, whenEqual, otherwise);
  }

  Value *extract(const Values &lanes, Value *index) {
    if (auto *known = dyn_cast<ConstantInt>(index))
      return lanes[known->getLimitedValue(lanes.size() - 1)];
    Value *result = lanes[0];
    for (size_t lane = 1; lane < lanes.size(); ++lane)
      result = choose(index, lane, lanes[lane], result);
    return result;
  }

  Values insert(Values lanes, Value *element, Value *index) {
    if (auto *known = dyn_cast<ConstantInt>(index)) {
      lanes[known->getLimitedValue(lanes.size() - 1)] = element;
      return lanes;
    }
    for (auto [lane, value] : enumerate(lanes))
      value = choose(index, lane, element, value);
    return lanes;
  }

  Values rearrange(ShuffleVectorInst &shuffle) {
    Values sources = lanesOf(shuffle.getOperand(0));
    sources.append(lanesOf(shuffle.getOperand(1)));
    Values lanes;
    for (int source : shuffle.getShuffleMask())
      lanes.push_back(source < 0 ? Constant::getNullValue(shuffle.getType()->getScalarType())
                                 : sources[source]);
    return lanes;
  }

  const Legality &legality;
};

} // namespace

void splitVectors(Module &module, const Legality &legality, Diagnostics &diagnostics) {
  VectorSplitter(module, legality, diagnostics).run();
}

} // namespace clast::transforms
