#include "compiler/lower/builtins/synchronization.h"

using namespace llvm;

namespace clast::builtins {
namespace {

constexpr unsigned allFences = LocalFence | GlobalFence | ImageFence;

uint32_t semanticsOf(unsigned fences, uint32_t order) {
  uint32_t memory = 0;
  if (fences & LocalFence)
    memory |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (fences & GlobalFence)
    memory |= spv::MemorySemanticsUniformMemoryMask;
  if (fences & ImageFence)
    memory |= spv::MemorySemanticsImageMemoryMask;
  // Vulkan takes an order only together with memory to apply it to.
  return memory != 0 && order != 0 ? memory | order : 0;
}

void emitBarrier(Emitter &emitter, spv::Scope execution, spv::Scope memory, unsigned fences) {
  const uint32_t semantics = semanticsOf(fences, spv::MemorySemanticsAcquireReleaseMask);
  ir::emitSpirvOp(
      emitter, spv::OpControlBarrier, emitter.getVoidTy(),
      {emitter.getInt32(execution), emitter.getInt32(memory), emitter.getInt32(semantics)},
      ir::Effects::Barrier);
}

Value *emitFence(Call &call, spv::Scope scope, uint32_t order) {
  if (const uint32_t semantics = semanticsOf(call.constant(0).value_or(allFences), order))
    ir::emitSpirvOp(call, spv::OpMemoryBarrier, call.getVoidTy(),
                    {call.getInt32(scope), call.getInt32(semantics)}, ir::Effects::Barrier);
  return call.done();
}

Value *lowerBarrier(Call &call) {
  const auto execution = static_cast<spv::Scope>(call.code);
  // The wider of two scopes has the lower number.
  const spv::Scope memory =
      call.arguments.size() > 1 ? std::min(scopeArgument(call, 1), execution) : execution;
  // Other drivers order local memory whatever the flags say, and programs count on it.
  emitBarrier(call, execution, memory, call.constant(0).value_or(allFences) | LocalFence);
  return call.done();
}

/// OpenCL C 1.x leaves the scope open, and programs use these fences between work-groups.
Value *lowerMemFence(Call &call) {
  const bool isLocal = call.constant(0) == LocalFence;
  return emitFence(call, isLocal ? spv::ScopeWorkgroup : spv::ScopeDevice,
                   spv::MemorySemanticsAcquireReleaseMask);
}

/// Only LLVM's own fence can be sequentially consistent, and it does not cover images.
Value *emitSequentialFence(Call &call, spv::Scope scope) {
  const unsigned fences = call.constant(0).value_or(allFences);
  if (fences & (LocalFence | GlobalFence))
    call.CreateFence(AtomicOrdering::SequentiallyConsistent, syncScopeOf(call, scope));
  return fences & ImageFence ? emitFence(call, scope, spv::MemorySemanticsAcquireReleaseMask)
                             : call.done();
}

Value *lowerWorkItemFence(Call &call) {
  const spv::Scope scope = scopeArgument(call, 2);
  switch (orderArgument(call, 1)) {
  case AtomicOrdering::Monotonic: return call.done();
  case AtomicOrdering::Acquire: return emitFence(call, scope, spv::MemorySemanticsAcquireMask);
  case AtomicOrdering::Release: return emitFence(call, scope, spv::MemorySemanticsReleaseMask);
  case AtomicOrdering::AcquireRelease:
    return emitFence(call, scope, spv::MemorySemanticsAcquireReleaseMask);
  default: return emitSequentialFence(call, scope);
  }
}

constexpr Builtin table[] = {
    {"barrier", "u", irregular(writeBarrier), lowerBarrier, spv::ScopeWorkgroup},
    {"work_group_barrier", "u|u", irregular(writeBarrier), lowerBarrier, spv::ScopeWorkgroup},
    {"sub_group_barrier", "u|u", irregular(writeBarrier), lowerBarrier, spv::ScopeSubgroup},
    {"mem_fence", "u", irregular(writeMemFence), lowerMemFence, ir::AcquireRelease},
    {"read_mem_fence", "u", irregular(writeMemFence), lowerMemFence, ir::Acquire},
    {"write_mem_fence", "u", irregular(writeMemFence), lowerMemFence, ir::Release},
    {"atomic_work_item_fence", "uuu", irregular(writeWorkItemFence), lowerWorkItemFence},
};

} // namespace

spv::Scope scopeArgument(const Call &call, size_t index) {
  switch (call.constant(index).value_or(ir::DeviceScope)) {
  case ir::WorkItemScope:
  case ir::WorkGroupScope: return spv::ScopeWorkgroup;
  case ir::SubGroupScope: return spv::ScopeSubgroup;
  default: return spv::ScopeDevice;
  }
}

SyncScope::ID syncScopeOf(const Emitter &emitter, spv::Scope scope) {
  return emitter.getContext().getOrInsertSyncScopeID(scope == spv::ScopeSubgroup    ? "subgroup"
                                                     : scope == spv::ScopeWorkgroup ? "workgroup"
                                                                                    : "device");
}

AtomicOrdering orderArgument(const Call &call, size_t index) {
  using enum ir::MemoryOrder;
  switch (call.constant(index).value_or(SequentiallyConsistent)) {
  case Relaxed: return AtomicOrdering::Monotonic;
  case Acquire: return AtomicOrdering::Acquire;
  case Release: return AtomicOrdering::Release;
  case AcquireRelease: return AtomicOrdering::AcquireRelease;
  default: return AtomicOrdering::SequentiallyConsistent;
  }
}

void emitWorkGroupBarrier(Emitter &emitter, unsigned fences) {
  emitBarrier(emitter, spv::ScopeWorkgroup, spv::ScopeWorkgroup, fences);
}

Family synchronizationBuiltins() { return table; }

} // namespace clast::builtins
