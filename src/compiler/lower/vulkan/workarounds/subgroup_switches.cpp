#include "compiler/lower/vulkan/workarounds/subgroup_switches.h"

#include "compiler/ir/reach.h"
#include "compiler/ir/subgroups.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "compiler/lower/vulkan/control_flow/reducible.h"
#include "compiler/lower/vulkan/control_flow/ssa_form.h"
#include "options/workarounds.h"

#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace clast::vulkan {

void branchAroundSubgroups(Module &module, const Workarounds &workarounds) {
  if (!target::applies(workarounds, "branch-around-subgroups"))
    return;
  for (Function *function : ir::functionsReaching(module, ir::usesSubgroups)) {
    removeUnreachableBlocks(*function);
    SuspendedPhis phis(*function);
    makeReducible(*function);
    phis.restore();
    transforms::PassRunner(module).run(*function, LowerSwitchPass());
  }
}

} // namespace clast::vulkan
