#include "compiler/lower/vulkan/workarounds/rewrites.h"

#include "compiler/ir/primitives.h"
#include "options/workarounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Emits the replacement of an instruction, or gives null if it is not concerned.
using Rewrite = Value *(*)(IRBuilderBase & builder, Instruction &instruction);

Value *compareUnsigned(IRBuilderBase &builder, Instruction &instruction) {
  auto *comparison = dyn_cast<ICmpInst>(&instruction);
  if (!comparison || !comparison->isSigned())
    return nullptr;
  Type *type = comparison->getOperand(0)->getType();
  Constant *sign = ConstantInt::get(type, APInt::getSignMask(type->getScalarSizeInBits()));
  Value *left = builder.CreateXor(comparison->getOperand(0), sign);
  Value *right = builder.CreateXor(comparison->getOperand(1), sign);
  return builder.CreateICmp(comparison->getUnsignedPredicate(), left, right);
}

/// The sum changes nothing, as no integer becomes -0. It is written as one that must be kept.
Value *addZeroToConversion(IRBuilderBase &builder, Instruction &instruction) {
  if (!isa<SIToFPInst, UIToFPInst>(instruction))
    return nullptr;
  return builder.CreateFAdd(builder.Insert(instruction.clone()),
                            ConstantFP::getZero(instruction.getType()));
}

Value *multiplyByHalves(IRBuilderBase &builder, Instruction &instruction) {
  std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  if (!what || what->primitive != ir::Primitive::SpirvOp || what->code != spv::OpUMulExtended)
    return nullptr;
  unsigned bits = instruction.getOperand(0)->getType()->getScalarSizeInBits() / 2;
  auto low = [&](Value *value) {
    return builder.CreateAnd(value, maskTrailingOnes<uint64_t>(bits));
  };
  auto high = [&](Value *value) { return builder.CreateLShr(value, bits); };
  auto multiplyAdd = [&](Value *left, Value *right, Value *addend) {
    return builder.CreateAdd(builder.CreateMul(left, right), addend);
  };
  Value *a = instruction.getOperand(0);
  Value *b = instruction.getOperand(1);
  Value *aLow = low(a);
  Value *aHigh = high(a);
  Value *bLow = low(b);
  Value *bHigh = high(b);
  Value *first = multiplyAdd(aHigh, bLow, high(builder.CreateMul(aLow, bLow)));
  Value *second = multiplyAdd(aLow, bHigh, low(first));
  Value *upper = multiplyAdd(aHigh, bHigh, high(first));
  upper = builder.CreateAdd(upper, high(second));
  return ir::emitSpirvOp(builder, spv::OpCompositeConstruct, instruction.getType(),
                         {builder.CreateMul(a, b), upper});
}

/// The new phis go in front of `original`.
Value *emitMemberPhis(IRBuilderBase &builder, PHINode &original, Type *type,
                      SmallVector<unsigned> path) {
  if (!type->isStructTy()) {
    PHINode *phi = IRBuilder<>(&original).CreatePHI(type, original.getNumIncomingValues());
    for (auto [value, source] : zip(original.incoming_values(), original.blocks()))
      phi->addIncoming(phi->getBasicBlockIndex(source) >= 0
                           ? phi->getIncomingValueForBlock(source)
                           : IRBuilder<>(source->getTerminator()).CreateExtractValue(value, path),
                       source);
    return phi;
  }
  SmallVector<Value *> members;
  path.push_back(0);
  for (Type *member : type->subtypes()) {
    members.push_back(emitMemberPhis(builder, original, member, path));
    ++path.back();
  }
  return ir::emitSpirvOp(builder, spv::OpCompositeConstruct, type, members);
}

Value *splitStructPhi(IRBuilderBase &builder, Instruction &instruction) {
  auto *phi = dyn_cast<PHINode>(&instruction);
  if (!phi || !phi->getType()->isStructTy())
    return nullptr;
  builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
  return emitMemberPhis(builder, *phi, phi->getType(), {});
}

Value *constructWholeStruct(IRBuilderBase &builder, Instruction &instruction) {
  auto *insert = dyn_cast<InsertValueInst>(&instruction);
  if (!insert || !insert->getType()->isStructTy() || insert->getNumIndices() != 1)
    return nullptr;
  SmallVector<Value *> members(insert->getType()->getStructNumElements());
  for (auto [index, member] : enumerate(members))
    member = index == insert->getIndices().front()
                 ? insert->getInsertedValueOperand()
                 : builder.CreateExtractValue(insert->getAggregateOperand(), index);
  return ir::emitSpirvOp(builder, spv::OpCompositeConstruct, insert->getType(), members);
}

void rewriteAll(Module &module, Rewrite rewrite) {
  for (Function &function : module) {
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      IRBuilder<> builder(&instruction);
      if (Value *replacement = rewrite(builder, instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
      }
    }
  }
}

} // namespace

void applyWorkarounds(Module &module, const Workarounds &workarounds) {
  constexpr std::pair<target::WorkaroundId, Rewrite> rewrites[] = {
      {"hack-scf", compareUnsigned},
      {"hack-convert-to-float", addZeroToConversion},
      {"hack-mul-extended", multiplyByHalves},
      {"hack-phis", splitStructPhi},
      {"hack-inserts", constructWholeStruct}};
  for (auto [id, rewrite] : rewrites)
    if (target::applies(workarounds, id))
      rewriteAll(module, rewrite);
}

} // namespace clast::vulkan
