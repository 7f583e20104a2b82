#pragma once

namespace llvm {
class Function;
}

namespace clast::transforms {

/// Chooses, between equal forms, the ones that suit GPUs. NVIDIA's compiler loses bytes in 8- and
/// 16-bit shuffles and the saturation in a clamp made of selects, and a multiply-add is one
/// instruction.
///
///   zext (trunc %x to i8) to i32        =>   and %x, 255
///   select (icmp slt %x, %y), %x, %y    =>   smin(%x, %y)
///   (%x + 1) * %y                       =>   %x * %y + %y
///
/// Leaves the replaced instructions behind, unused.
void normalizeIntegerForms(llvm::Function &function);

} // namespace clast::transforms
