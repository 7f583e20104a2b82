#include "compiler/lower/vulkan/workarounds/private_memory.h"

#include "compiler/ir/call_graph.h"
#include "compiler/lower/vulkan/memory/sharing.h"
#include "options/workarounds.h"

#include <llvm/IR/Instructions.h>

#include <map>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// On an H200, 15,360 bytes work and 15,872 do not. That fits a limit of 4 GiB for all the
/// work-items that it can hold, or 15,887 bytes each, of which spilled registers need a part.
constexpr uint64_t mostBytes = 12 << 10;

} // namespace

void limitPrivateMemory(Module &module, const Workarounds &workarounds) {
  if (!target::applies(workarounds, "limit-private-memory"))
    return;
  for (Function *kernel : ir::kernelsOf(module)) {
    std::multimap<uint64_t, AllocaInst *> bySize;
    for (Function *function : ir::calleesFirst(kernel))
      for (Instruction &instruction : function->getEntryBlock())
        if (auto *variable = dyn_cast<AllocaInst>(&instruction))
          bySize.emplace(*variable->getAllocationSize(module.getDataLayout()), variable);
    uint64_t total = 0;
    for (auto [size, variable] : bySize) {
      total += size;
      if (total > mostBytes)
        makeGlobal(*variable).addAttribute(privateBufferAttribute);
    }
  }
}

} // namespace clast::vulkan
