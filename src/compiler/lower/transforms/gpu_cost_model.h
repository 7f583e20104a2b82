#pragma once

namespace llvm {
class Function;
class TargetTransformInfo;
} // namespace llvm

namespace clast::transforms {

/// Tells LLVM's passes that branches diverge and that a private array in memory is very slow.
llvm::TargetTransformInfo gpuCostModel(const llvm::Function &function);

} // namespace clast::transforms
