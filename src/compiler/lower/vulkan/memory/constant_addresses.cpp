#include "compiler/lower/vulkan/memory/constant_addresses.h"

#include "clast/device.h"
#include "compiler/ir/device_pointers.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {

void convertConstantAddresses(Module &module, const DeviceFeatures &device) {
  Type *addressType = Type::getInt64Ty(module.getContext());
  for (Function &function : module)
    for (Instruction &access : instructions(function))
      for (Use &pointer : access.operands())
        if (isa<ConstantExpr, ConstantData>(pointer) && pointer->getType()->isPointerTy() &&
            access.mayReadOrWriteMemory()) {
          Constant *address = ConstantFoldCastOperand(
              Instruction::PtrToInt, cast<Constant>(pointer), addressType, module.getDataLayout());
          if (device.int64) {
            pointer = new IntToPtrInst(address, pointer->getType(), "", access.getIterator());
            continue;
          }
          IRBuilder<> builder(&access);
          Value *low = builder.CreateTrunc(address, builder.getInt32Ty());
          Value *high = builder.CreateTrunc(builder.CreateLShr(address, 32), low->getType());
          pointer = ir::emitPointerFromWords(builder, low, high, pointer->getType());
        }
}

} // namespace clast::vulkan
