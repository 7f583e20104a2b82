#pragma once

namespace llvm {
class Function;
}

namespace clast::transforms {

/// Rewrites forms that drivers get wrong into equal ones that cost no device more: the workarounds
/// "widen-narrow-casts", "select-by-minimum" and "narrow-comparisons".
///
///   zext (trunc %x to i8) to i32        =>   and %x, 255
///   select (icmp slt %x, %y), %x, %y    =>   smin(%x, %y)
///   urem %x, 2                          =>   and %x, 1
///   icmp slt (sext i32 %x to i64), 7    =>   icmp slt %x, 7
///
/// Leaves the replaced instructions behind, unused.
void normalizeIntegerForms(llvm::Function &function);

} // namespace clast::transforms
