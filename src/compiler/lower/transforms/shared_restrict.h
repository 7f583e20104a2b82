#pragma once

namespace llvm {
class Module;
}

namespace clast::transforms {

/// Lets work-items share memory through a `restrict` pointer. To LLVM nothing else can touch what a
/// `noalias` parameter points to, so it would move loads and stores across a barrier.
///
///   define @f(ptr noalias %p) { ... barrier ... }   =>   define @f(ptr "clast.distinct" %p)
///
/// Needs: IR before inlining. Leaves: no `noalias` where a barrier, a fence or an atomic can run.
void shareRestrictedMemory(llvm::Module &module);

} // namespace clast::transforms
