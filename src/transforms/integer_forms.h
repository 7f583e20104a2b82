#pragma once

namespace llvm {
class Function;
}

namespace clast::transforms {

/// Rewrites two forms that NVIDIA's compiler gets wrong into equal ones that cost no device more:
/// it loses bytes in 8- and 16-bit shuffles, and the saturation in a clamp made of selects.
///
///   zext (trunc %x to i8) to i32        =>   and %x, 255
///   select (icmp slt %x, %y), %x, %y    =>   smin(%x, %y)
///
/// Leaves the replaced instructions behind, unused.
void normalizeIntegerForms(llvm::Function &function);

} // namespace clast::transforms
