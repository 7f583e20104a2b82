#pragma once

namespace llvm {
class Module;
}

namespace clast::normalize {

/// Puts i16 in the place of bfloat.
///
///   load <2 x bfloat>, ptr %p   =>   load <2 x i16>, ptr %p
///
/// Needs: no instruction calculates with bfloat.
void retypeBFloats(llvm::Module &module);

} // namespace clast::normalize
