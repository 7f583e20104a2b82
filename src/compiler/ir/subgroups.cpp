#include "compiler/ir/subgroups.h"

#include "compiler/ir/primitives.h"
#include "spirv/newer.h"

namespace clast::ir {

bool usesSubgroups(const llvm::Instruction &instruction) {
  std::optional<PrimitiveCall> what = asPrimitive(instruction);
  if (what && what->primitive == Primitive::BuiltInVariable)
    return what->code >= spv::BuiltInSubgroupSize;
  return what && what->primitive == Primitive::SpirvOp &&
         ((what->code >= spv::OpGroupNonUniformElect &&
           what->code <= spv::OpGroupNonUniformQuadSwap) ||
          (what->code >= newer::OpCooperativeMatrixLoad &&
           what->code <= newer::OpCooperativeMatrixLength));
}

} // namespace clast::ir
