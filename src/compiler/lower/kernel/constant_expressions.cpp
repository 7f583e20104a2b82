#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/kernel/operands.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

using namespace llvm;

namespace clast::kernel {
namespace {

bool needsInstructions(const Value *value) {
  return isa<ConstantExpr>(value) ||
         (isa<ConstantAggregate>(value) &&
          any_of(cast<Constant>(value)->operand_values(), [](const Value *member) {
            return isa<GlobalValue>(member) || needsInstructions(member);
          }));
}

Value *expand(IRBuilderBase &builder, Value *value) {
  if (!needsInstructions(value))
    return value;
  if (auto *expression = dyn_cast<ConstantExpr>(value)) {
    // This is how Clang writes NULL.
    if (expression->getOpcode() == Instruction::AddrSpaceCast &&
        expression->getOperand(0)->isNullValue())
      return Constant::getNullValue(value->getType());
    Instruction *instruction = expression->getAsInstruction();
    for (Use &operand : instruction->operands())
      operand = expand(builder, operand);
    return builder.Insert(instruction);
  }
  Value *result = PoisonValue::get(value->getType());
  for (Use &member : cast<Constant>(value)->operands()) {
    Value *part = expand(builder, member);
    unsigned index = member.getOperandNo();
    result = value->getType()->isVectorTy()
                 ? builder.CreateInsertElement(result, part, builder.getInt32(index))
                 : builder.CreateInsertValue(result, part, index);
  }
  return result;
}

} // namespace

void expandConstantExpressions(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      for (Use &operand : instruction.operands())
        if (needsInstructions(operand)) {
          IRBuilder<NoFolder> builder(placeFor(operand));
          replaceOperand(operand, expand(builder, operand));
        }
}

} // namespace clast::kernel
