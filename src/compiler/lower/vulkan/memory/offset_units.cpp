#include "compiler/lower/vulkan/memory/offset_units.h"

#include "compiler/ir/call_graph.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// No access is wider than 16 bytes.
constexpr unsigned largestUnit = 4;

} // namespace

OffsetTerms offsetTermsOf(const GetElementPtrInst &address) {
  const DataLayout &layout = address.getDataLayout();
  OffsetTerms terms;
  uint64_t constant = 0;
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    auto *known = dyn_cast<ConstantInt>(step.getOperand());
    if (StructType *structure = step.getStructTypeOrNull())
      constant += layout.getStructLayout(structure)->getElementOffset(known->getZExtValue());
    else if (known)
      constant += known->getValue().sextOrTrunc(64).getZExtValue() *
                  step.getSequentialElementStride(layout).getFixedValue();
    else
      terms.indices.emplace_back(step.getOperand(), step.getSequentialElementStride(layout));
  }
  terms.constant = SignExtend64(constant, layout.getIndexTypeSizeInBits(address.getType()));
  return terms;
}

OffsetUnits::OffsetUnits(const PointsTo &pointsTo) : pointsTo(pointsTo) {
  for (const SpecializedFunction &specialized : pointsTo.functions)
    analyze(*specialized.function);
}

unsigned OffsetUnits::of(const Value *pointer) const {
  return pointsTo.isAddress(pointer) ? 0 : units.lookup_or(pointer, largestUnit);
}

bool OffsetUnits::lower(const Value *pointer, unsigned unit) {
  if (unit >= of(pointer))
    return false;
  units[pointer] = unit;
  return true;
}

unsigned OffsetUnits::derive(const Instruction &pointer) const {
  if (isa<IntToPtrInst>(pointer))
    return 0;
  unsigned unit = largestUnit;
  for (const Value *operand : pointer.operand_values())
    if (operand->getType()->isPointerTy())
      unit = std::min(unit, of(operand));
  if (const auto *address = dyn_cast<GetElementPtrInst>(&pointer)) {
    OffsetTerms terms = offsetTermsOf(*address);
    uint64_t combined = terms.constant;
    for (auto [index, stride] : terms.indices)
      combined |= stride;
    unit = std::min<unsigned>(unit, countr_zero(combined));
  }
  return unit;
}

void OffsetUnits::analyze(Function &function) {
  SmallVector<const Instruction *> pending;
  SmallVector<const CallInst *> calls;
  for (const Instruction &instruction : reverse(instructions(function))) {
    if (instruction.getType()->isPointerTy())
      pending.push_back(&instruction);
    else if (ir::definedCallee(instruction))
      calls.push_back(cast<CallInst>(&instruction));
  }
  while (!pending.empty()) {
    const Instruction *pointer = pending.pop_back_val();
    if (lower(pointer, derive(*pointer)))
      for (const User *user : pointer->users())
        if (user->getType()->isPointerTy())
          pending.push_back(cast<Instruction>(user));
  }
  for (const CallInst *call : calls)
    for (auto [parameter, argument] : zip(call->getCalledFunction()->args(), call->args()))
      if (parameter.getType()->isPointerTy())
        lower(&parameter, of(argument));
}

} // namespace clast::vulkan
