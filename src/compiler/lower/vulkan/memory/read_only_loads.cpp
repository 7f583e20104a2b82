#include "compiler/lower/vulkan/memory/read_only_loads.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/distinct_pointers.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/synchronization.h"
#include "compiler/lower/transforms/kernel_aliases.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Whether this may make a pointer to any buffer, or wait for what the host writes to one.
bool reachesOutside(const Instruction &instruction) {
  Type *type = instruction.getType();
  if (isa<LoadInst, IntToPtrInst, ExtractValueInst, ExtractElementInst, AtomicRMWInst>(
          instruction) &&
      type->isPtrOrPtrVectorTy())
    return true;
  return ir::isOrderedAtomic(instruction) || ir::mayWait(instruction);
}

/// The loads that read only this buffer, if reading is all that is done with it.
SmallVector<LoadInst *> loadsIfOnlyRead(llvm::Argument &buffer) {
  SmallVector<LoadInst *> loads;
  SmallSetVector<Value *, 16> pointers;
  pointers.insert(&buffer);
  for (size_t next = 0; next < pointers.size(); ++next)
    for (Use &use : pointers[next]->uses()) {
      User *user = use.getUser();
      auto *load = dyn_cast<LoadInst>(user);
      const auto *copy = dyn_cast<MemTransferInst>(user);
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
        pointers.insert(user);
      else if (load && load->isSimple())
        loads.push_back(load);
      else if (!isa<ICmpInst>(user) && !ir::isPrimitive(*user, ir::Primitive::Check) &&
               !(copy && !copy->isVolatile() && &use == &copy->getRawSourceUse()))
        return {};
    }
  erase_if(loads, [&](const LoadInst *load) {
    return transforms::onlyObjectOf(load->getPointerOperand()) != &buffer;
  });
  return loads;
}

} // namespace

void markReadOnlyLoads(Module &module) {
  const ir::FunctionSet open = ir::functionsReaching(module, reachesOutside);
  MDNode *empty = MDNode::get(module.getContext(), {});
  for (Function *kernel : ir::kernelsOf(module))
    for (llvm::Argument &parameter : kernel->args()) {
      const unsigned space =
          parameter.getType()->isPointerTy() ? parameter.getType()->getPointerAddressSpace() : 0;
      if (!open.contains(kernel) && !parameter.hasByValAttr() &&
          (space == ir::Constant || (space == ir::Global && ir::isDistinct(parameter))))
        for (LoadInst *load : loadsIfOnlyRead(parameter))
          load->setMetadata(LLVMContext::MD_invariant_load, empty);
    }
}

} // namespace clast::vulkan
