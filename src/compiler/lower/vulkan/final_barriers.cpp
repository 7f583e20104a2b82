#include "compiler/lower/vulkan/final_barriers.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isBarrier(const Instruction &instruction) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(instruction);
  return what && what->primitive == ir::Primitive::SpirvOp && what->code == spv::OpControlBarrier;
}

} // namespace

void eraseFinalBarriers(Module &module) {
  for (Function *kernel : ir::kernelsOf(module))
    for (BasicBlock &block : *kernel) {
      auto *end = dyn_cast<ReturnInst>(block.getTerminator());
      while (end && end->getPrevNode() && isBarrier(*end->getPrevNode()))
        end->getPrevNode()->eraseFromParent();
    }
}

} // namespace clast::vulkan
