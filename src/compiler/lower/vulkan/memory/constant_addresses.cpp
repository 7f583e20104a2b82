#include "compiler/lower/vulkan/memory/constant_addresses.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {

void convertConstantAddresses(Module &module) {
  Type *addressType = Type::getInt64Ty(module.getContext());
  for (Function &function : module)
    for (Instruction &access : instructions(function))
      for (Use &pointer : access.operands())
        if (isa<ConstantExpr, ConstantData>(pointer) && pointer->getType()->isPointerTy() &&
            access.mayReadOrWriteMemory()) {
          Constant *address = ConstantFoldCastOperand(
              Instruction::PtrToInt, cast<Constant>(pointer), addressType, module.getDataLayout());
          pointer = new IntToPtrInst(address, pointer->getType(), "", access.getIterator());
        }
}

} // namespace clast::vulkan
