#include "compiler/lower/vulkan/workarounds/float_extremes.h"

#include "clast/options.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "options/workarounds.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isFloatExtreme(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> call = ir::asPrimitive(instruction);
  return call && call->primitive == ir::Primitive::GlslOp &&
         (call->code == GLSLstd450NMin || call->code == GLSLstd450NMax) &&
         instruction.getType()->getScalarType()->isFloatTy();
}

} // namespace

void flushFloatExtremes(Module &module, const Options &options) {
  if (options.math.unsafeOptimizations ||
      !target::applies(options.workarounds, "flush-float-extremes"))
    return;
  IRBuilder<> builder(module.getContext());
  for (Function &function : module) {
    Value *one = nullptr;
    for (Instruction &extreme : make_filter_range(instructions(function), isFloatExtreme)) {
      if (!one) {
        builder.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        one = builder.CreateBitCast(
            builder.CreateXor(emitUnknownZero(builder), bit_cast<uint32_t>(1.0F)),
            builder.getFloatTy());
      }
      builder.SetInsertPoint(extreme.getNextNode());
      const auto *vector = dyn_cast<FixedVectorType>(extreme.getType());
      Value *flushed = builder.CreateFMul(
          &extreme, vector ? builder.CreateVectorSplat(vector->getNumElements(), one) : one);
      extreme.replaceUsesWithIf(flushed, [&](Use &use) { return use.getUser() != flushed; });
    }
  }
}

} // namespace clast::vulkan
