#include "compiler/lower/transforms/regularize.h"
#include "compiler/lower/transforms/regularize/passes.h"
#include "compiler/lower/transforms/regularize/splitter.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::transforms {
namespace {

bool treatsLanesAlike(Instruction &instruction) {
  if (!instruction.getType()->isVectorTy())
    return false;
  // The others are in families, such as `llvm.vector.*` and `llvm.masked.*`.
  if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
    return isa<SaturatingInst>(call) ||
           (!call->mayReadOrWriteMemory() &&
            Intrinsic::getBaseName(call->getIntrinsicID()).count('.') == 1);
  return isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, GetElementPtrInst, CastInst,
             FreezeInst>(instruction);
}

class VectorSplitter final : public Splitter {
public:
  VectorSplitter(Module &module, function_ref<bool(Type *)> isSplit, Diagnostics &diagnostics)
      : Splitter(module, diagnostics), isSplit(isSplit) {}

private:
  Shape shapeOf(Type *type) const override {
    return isSplit(type) ? Shape{type->getScalarType(), laneCount(type)} : Shape{};
  }

  Constant *partOfConstant(Constant *constant, unsigned index) const override {
    return ConstantExpr::getExtractElement(
        constant, ConstantInt::get(Type::getInt32Ty(constant->getContext()), index));
  }

  Values rewriteOperation(Instruction &instruction) override {
    if (isa<LoadInst, StoreInst>(instruction))
      return accessLanes(instruction);
    Values lanes = rewriteLanes(instruction);
    if (lanes.empty() || isSplit(instruction.getType()))
      return lanes;
    return {combineLanes(builder, instruction.getType(), lanes)};
  }

  Values accessLanes(Instruction &access) {
    Type *type = getLoadStoreType(&access);
    if (!type->isPtrOrPtrVectorTy() || access.isAtomic())
      return {};
    Type *lane = type->getScalarType();
    Align alignment = commonAlignment(getLoadStoreAlignment(&access),
                                      access.getDataLayout().getTypeAllocSize(lane));
    Values lanes = isa<StoreInst>(access) ? partsOf(access.getOperand(0)) : Values(laneCount(type));
    for (auto [index, value] : enumerate(lanes)) {
      Value *pointer = builder.CreateConstGEP1_32(lane, getLoadStorePointerOperand(&access), index);
      if (value)
        builder.CreateAlignedStore(value, pointer, alignment, access.isVolatile());
      else
        value = builder.CreateAlignedLoad(lane, pointer, alignment, access.isVolatile());
    }
    return lanes;
  }

  Values lanesOf(Value *value) {
    return isSplit(value->getType()) ? partsOf(value) : extractLanes(builder, value);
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

  function_ref<bool(Type *)> isSplit;
};

} // namespace

void splitVectors(Module &module, const Legality &legality, Diagnostics &diagnostics) {
  VectorSplitter(module, [&](Type *type) { return legality.lacksVector(type); }, diagnostics).run();
}

void splitPointerVectors(Module &module, Diagnostics &diagnostics) {
  auto holdsPointers = [](Type *type) {
    return isa<FixedVectorType>(type) && type->isPtrOrPtrVectorTy();
  };
  VectorSplitter(module, holdsPointers, diagnostics).run();
}

} // namespace clast::transforms
