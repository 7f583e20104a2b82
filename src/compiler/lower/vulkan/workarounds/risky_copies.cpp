#include "compiler/lower/vulkan/workarounds/risky_copies.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/variables.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Whether a value is only moved on its way from a device address or a private variable.
bool isCopy(const Value *value, unsigned steps) {
  if (const Value *source = getLoadStorePointerOperand(value))
    return isa<IntToPtrInst>(source) || ir::privateVariableAt(source);
  const auto *move = dyn_cast<Instruction>(value);
  return steps != 0 && move &&
         (isa<CastInst, ExtractElementInst>(move) || move->getOpcode() == Instruction::Or) &&
         any_of(move->operand_values(), [&](const Value *part) { return isCopy(part, steps - 1); });
}

/// The offset in a pointer parameter is mostly a constant once the driver has inlined the call.
bool staysVariable(const Value *index, unsigned steps) {
  if (isa<Constant, llvm::Argument>(index))
    return false;
  return steps == 0 || !isa<BinaryOperator>(index) ||
         any_of(cast<User>(index)->operand_values(),
                [&](const Value *term) { return staysVariable(term, steps - 1); });
}

} // namespace

RiskyCopies::RiskyCopies(Module &module) {
  for (CallInst *element : ir::callsOf(module, ir::Primitive::Element))
    if (element->arg_size() == 2 && staysVariable(element->getArgOperand(1), 6))
      if (const Value *array = ir::privateVariableAt(element))
        indexedArrays.insert(array);
}

bool RiskyCopies::operator()(const Use &operand) const {
  const auto *store = dyn_cast<StoreInst>(operand.getUser());
  return store && operand.getOperandNo() == 0 && isCopy(operand, 4) &&
         indexedArrays.contains(ir::privateVariableAt(store->getPointerOperand()));
}

} // namespace clast::vulkan
