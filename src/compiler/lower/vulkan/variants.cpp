#include "compiler/lower/vulkan/variants.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/synchronization.h"
#include "model/instructions.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

// A copy doubles the time that a kernel takes to compile, and a large one mostly computes.
constexpr uint64_t largestCopiedKernel = 8000;
constexpr uint64_t mostCopiedInstructions = 50000;

bool isBuffer(const llvm::Argument &parameter) {
  const Type *type = parameter.getType();
  return type->isPointerTy() && !parameter.hasByValAttr() &&
         type->getPointerAddressSpace() != ir::Local;
}

bool mayShareBuffers(const Function &kernel) {
  auto isUsedBuffer = [](const llvm::Argument &parameter) {
    return isBuffer(parameter) && !parameter.use_empty();
  };
  return count_if(kernel.args(), isUsedBuffer) > 1;
}

uint64_t sizeWithCallees(Function &kernel) {
  uint64_t size = 0;
  for (const Function *function : ir::calleesFirst({&kernel}))
    size += function->getInstructionCount();
  return size;
}

void assumeNarrowRange(Function &kernel) {
  const ConstantRange notNegative(APInt(32, 0), APInt::getSignedMinValue(32));
  for (Instruction &instruction : make_early_inc_range(instructions(kernel))) {
    if (!ir::isPrimitive(instruction, ir::Primitive::WorkItem))
      continue;
    const auto what = static_cast<ir::WorkItem>(ir::asPrimitive(instruction)->code);
    if (what >= ir::WorkItem::GlobalIdHigh && what <= ir::WorkItem::GlobalOffsetHigh) {
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
      instruction.eraseFromParent();
    } else {
      cast<CallInst>(instruction).addRangeRetAttr(notNegative);
    }
  }
}

void addVariant(Function &kernel, Interface &interface) {
  ValueToValueMapTy copies;
  Function &variant = *CloneFunction(&kernel, copies);
  variant.setName(kernel.getName() + ".distinct");
  for (llvm::Argument &parameter : make_filter_range(variant.args(), isBuffer)) {
    ir::markDistinct(parameter);
    const Align alignment(reflection::variantAlignment);
    parameter.addAttr(Attribute::getWithAlignment(
        variant.getContext(), std::max(alignment, parameter.getParamAlign().valueOrOne())));
  }
  assumeNarrowRange(variant);

  Kernel description = interface.kernelOf(kernel);
  description.variantOf = std::exchange(description.name, variant.getName().str());
  interface.addKernel(std::move(description));
}

} // namespace

void addVariants(Module &module, Interface &interface, const Options &options) {
  if (!options.interface.variants || options.optimization == Optimization::O0)
    return;
  const ir::FunctionSet waiting = ir::functionsReaching(module, ir::mayWait);
  uint64_t copied = 0;
  for (Function *kernel : ir::kernelsOf(module)) {
    if (!mayShareBuffers(*kernel) || waiting.contains(kernel))
      continue;
    const uint64_t size = sizeWithCallees(*kernel);
    if (size > largestCopiedKernel || copied + size > mostCopiedInstructions)
      continue;
    copied += size;
    addVariant(*kernel, interface);
  }
}

} // namespace clast::vulkan
