#pragma once

namespace llvm {
class Module;
}

namespace clast::transforms {

/// Takes the liberty to regroup arithmetic away from kernels that pass floats through a `volatile`
/// variable or an arithmetic fence. LLVM stops at these, but a driver sees through them.
///
///   volatile float sum = a + b;  error = sum - a;     // must not become `error = b`
///
/// Needs: optimized IR, before floating-point intrinsics and memory are lowered.
void keepFloatOrder(llvm::Module &module);

} // namespace clast::transforms
