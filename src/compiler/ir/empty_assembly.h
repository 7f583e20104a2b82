#pragma once

namespace llvm {
class Module;
}

namespace clast::ir {

/// Replaces inline assembly without instructions, which programs use to restrain an optimizer. An
/// output is the input that is tied to it, or else zero. What clobbers memory becomes a fence.
///
///   %y = call i32 asm "", "=r,0,~{memory}"(i32 %x)   =>   fence; and %x in place of %y
///
/// Leaves: assembly that has instructions or jumps.
void replaceEmptyAssembly(llvm::Module &module);

} // namespace clast::ir
