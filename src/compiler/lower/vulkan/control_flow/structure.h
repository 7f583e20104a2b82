#pragma once

#include "compiler/ir/structure.h"

namespace llvm {
class Module;
}

namespace clast::vulkan {

/// Gives any control flow the form of nested selections and loops, without copying a block. Where
/// a jump does not fit that form, it stores its target in a routing variable and leaves the
/// construct, and the code after the construct tests the variable:
///
///   if (a) { if (b) goto z; }        if (a) { route = b ? Z : Y; } else { route = Y; }
///   y();                        =>   if (route == Y) y();
///   z: ...                           z: ...
///
/// Needs: only branches, switches, returns and `unreachable` as terminators; no phi of pointers.
/// Leaves: blocks in an order that SPIR-V accepts. No pass may change the control flow afterwards.
ir::Structure structureControlFlow(llvm::Module &module);

} // namespace clast::vulkan
