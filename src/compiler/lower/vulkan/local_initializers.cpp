#include "compiler/lower/vulkan/local_initializers.h"

#include "compiler/ir/branches.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/ir/reach.h"

#include <llvm/ADT/MapVector.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Without a `source`, it stores zeros.
void emitFill(IRBuilderBase &builder, GlobalVariable &variable, GlobalVariable *source) {
  uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  uint64_t unit = MinAlign(size, 4);
  Type *type = builder.getIntNTy(unit * 8);
  variable.setAlignment(std::max(variable.getPointerAlignment(variable.getDataLayout()), Align(4)));
  Value *first = builder.getInt32(0);
  Value *step = builder.getInt32(1);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Value *id = ir::emitWorkItem(builder, ir::WorkItem::LocalId, dimension);
    first = builder.CreateAdd(first, builder.CreateMul(id, step));
    step = builder.CreateMul(step, ir::emitWorkItem(builder, ir::WorkItem::LocalSize, dimension));
  }
  ir::emitCountedLoop(builder, first, builder.getInt32(size / unit), step, [&](Value *index) {
    Value *value = Constant::getNullValue(type);
    if (source)
      value = builder.CreateLoad(type, builder.CreateGEP(type, source, index));
    builder.CreateStore(value, builder.CreateGEP(type, &variable, index));
  });
}

GlobalVariable *constantCopyOf(GlobalVariable &variable) {
  if (variable.getInitializer()->isNullValue())
    return nullptr;
  auto *copy = new GlobalVariable(*variable.getParent(), variable.getValueType(), true,
                                  GlobalValue::InternalLinkage, variable.getInitializer(), "",
                                  nullptr, GlobalValue::NotThreadLocal, ir::Constant);
  copy->setAlignment(Align(4));
  return copy;
}

} // namespace

void storeLocalInitializers(Module &module) {
  MapVector<GlobalVariable *, GlobalVariable *> sources;
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == ir::Local && variable.hasInitializer() &&
        !isa<UndefValue>(variable.getInitializer()))
      sources[&variable] = constantCopyOf(variable);
  if (sources.empty())
    return;

  for (Function *kernel : ir::kernelsOf(module)) {
    IRBuilder<> builder(&*kernel->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    bool stored = false;
    for (Constant *constant : ir::constantsOf(*kernel))
      if (auto *found = sources.find(dyn_cast<GlobalVariable>(constant)); found != sources.end()) {
        emitFill(builder, *found->first, found->second);
        stored = true;
      }
    Value *group = builder.getInt32(spv::ScopeWorkgroup);
    if (stored)
      ir::emitSpirvOp(builder, spv::OpControlBarrier, builder.getVoidTy(),
                      {group, group,
                       builder.getInt32(spv::MemorySemanticsAcquireReleaseMask |
                                        spv::MemorySemanticsWorkgroupMemoryMask)},
                      ir::Effects::Barrier);
  }
  for (auto [variable, source] : sources) {
    variable->setConstant(false);
    variable->setInitializer(UndefValue::get(variable->getValueType()));
  }
}

} // namespace clast::vulkan
