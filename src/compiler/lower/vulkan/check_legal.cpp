#include "compiler/lower/vulkan/check_legal.h"

#include "clast/options.h"
#include "compiler/ir/device_pointers.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/vulkan/memory/usage.h"
#include "options/profile.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isLegal(const Type *type, const DeviceFeatures &device) {
  if (const auto *vector = dyn_cast<FixedVectorType>(type))
    return vector->getNumElements() >= 2 && vector->getNumElements() <= 4 &&
           isLegal(vector->getElementType(), device);
  if (type->isAggregateType())
    return all_of(type->subtypes(), [&](const Type *member) { return isLegal(member, device); });
  return type->isVoidTy() || type->isIntegerTy(1) || type->isTargetExtTy() ||
         deviceHas(type, device);
}

bool isAddress(const Value *value) {
  return isa<AllocaInst, GlobalVariable>(value) || ir::deviceAddressOf(*value) ||
         ir::isPrimitive(*value, ir::Primitive::Element);
}

std::string problemWith(const Instruction &instruction, const Options &options) {
  const DeviceFeatures &device = options.device;
  if (!target::profileOf(options).hasSubgroups && ir::usesSubgroups(instruction))
    return "subgroup functions need SPIR-V 1.3: use -spv-version=1.3 or --target=vulkan1.1";
  const auto *call = dyn_cast<CallInst>(&instruction);
  for (const Value *operand : call ? call->args() : instruction.operands()) {
    Type *type = operand->getType();
    bool mayTakeAddress = instruction.mayReadOrWriteMemory() || isAddress(&instruction);
    if (type->isPointerTy() && !(isAddress(operand) && mayTakeAddress))
      return std::string("this use of a pointer is not supported: ") + instruction.getOpcodeName();
    if (isa<llvm::Argument>(operand) && ir::isKernel(*instruction.getFunction()))
      return "this use of an argument of type " + ir::toString(*type) + " is not supported";
    if (isa<Constant>(operand) && !type->isPointerTy() && !isa<AllocaInst>(instruction) &&
        !isa<ExtractElementInst, InsertElementInst>(instruction) && !isLegal(type, device))
      return "the device has no type " + ir::toString(*type);
  }
  if (!isAddress(&instruction) && !isLegal(instruction.getType(), device))
    return "the device has no type " + ir::toString(*instruction.getType());
  if (instruction.getType()->isTargetExtTy() && !ir::asMatrix(instruction.getType()) &&
      isa<PHINode, SelectInst>(instruction))
    return "an image or a sampler cannot be chosen at run time";
  if (instruction.isAtomic() && !isa<FenceInst>(instruction) && !device.int64Atomics &&
      accessedType(instruction)->getPrimitiveSizeInBits() > 32)
    return "this needs 64-bit atomics (shaderBufferInt64Atomics), which the device lacks";
  return {};
}

} // namespace

void checkLegal(const Module &module, const Options &options, Diagnostics &diagnostics) {
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (std::string problem = problemWith(instruction, options); !problem.empty()) {
        diagnostics.error(ir::locationOf(instruction), problem);
        break;
      }
}

} // namespace clast::vulkan
