#pragma once

#include "compiler/ir/primitives.h"
#include "model/check_layout.h"

namespace clast::checks {

/// The codes of `Primitive::Check`. A site is a constant index into `Plan::sites`. Positions and
/// sizes are as wide as pointers, and other numbers have 32 bits.
enum class Step : uint32_t {
  /// The three parts of the `Extent` of a pointer, the argument.
  Position,
  Size,
  Object,
  /// All three, as a vector, from the pointer's address alone.
  Lookup,
  /// The same for an address that may be in any of the host's buffers.
  Search,
  /// An access is made here. Arguments: the site, the pointer, its bytes and its alignment.
  Access,
  /// Keeps a bug for the report, unless the work-item has one. Arguments: the site, whether there
  /// is a bug, the object and the position.
  Note,
  /// Records an access in the shadow, if it is to local memory. Arguments: its site for races, that
  /// for reads of unwritten memory, whether it is made, the object, the position, its bytes, a hash
  /// of what it writes, and a constant that divides position and bytes.
  LocalAccess,
  /// Until the next barrier, the work-item may be ordered after others by a lock or a flag.
  Acquire,
  /// Follows a barrier of the work-group. Argument: the site.
  Barrier,
  /// Counts a round of a loop, and gives whether the work-item should give up.
  IsRunaway,
  /// Clears the group's shadow. Arguments: the group's size, and the number of work-items in a row
  /// that do not race with each other.
  Begin,
  /// Gives a `Verdict`, the same for the whole group. Arguments: where the work-item is, and
  /// whether it has trapped.
  Vote,
  /// Hands the work-item's bug to the host. Arguments: its global ID and its linear one.
  Report,
};

enum Verdict : uint32_t { Agreed, Diverged, Trapped };

/// For a site that an access does not have.
constexpr uint32_t noSite = ~0U;

inline llvm::CallInst *emitStep(llvm::IRBuilderBase &builder, Step step, llvm::Type *result,
                                llvm::ArrayRef<llvm::Value *> arguments) {
  const bool isOfGroup = step == Step::Barrier || step == Step::Begin || step == Step::Vote;
  return ir::emitPrimitive(builder, {ir::Primitive::Check, static_cast<uint32_t>(step)}, result,
                           arguments,
                           step <= Step::Search ? ir::Effects::None
                           : isOfGroup          ? ir::Effects::Convergent
                                                : ir::Effects::WritesHidden);
}

inline llvm::CallInst *emitStep(llvm::IRBuilderBase &builder, Step step,
                                llvm::ArrayRef<llvm::Value *> arguments = {}) {
  return emitStep(builder, step, builder.getVoidTy(), arguments);
}

inline std::optional<Step> stepOf(const llvm::Value &value) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(value);
  return what && what->primitive == ir::Primitive::Check ? std::optional(Step{what->code})
                                                         : std::nullopt;
}

inline llvm::IntegerType *positionType(const llvm::IRBuilderBase &builder) {
  return builder.GetInsertBlock()->getDataLayout().getIntPtrType(builder.getContext());
}

/// For a bug that concerns no memory.
inline void emitNote(llvm::IRBuilderBase &builder, uint32_t site, llvm::Value *isBug) {
  emitStep(builder, Step::Note,
           {builder.getInt32(site), isBug, builder.getInt32(0),
            llvm::ConstantInt::get(positionType(builder), 0)});
}

inline bool isSpirvOp(const llvm::Value &value, spv::Op opcode) {
  const std::optional<ir::PrimitiveCall> what = ir::asPrimitive(value);
  return what && what->primitive == ir::Primitive::SpirvOp && what->code == opcode;
}

inline bool isBarrier(const llvm::Value &value, spv::Scope scope) {
  return isSpirvOp(value, spv::OpControlBarrier) &&
         ir::constantArgument(llvm::cast<llvm::CallInst>(value), 0) == scope;
}

inline void emitGroupBarrier(llvm::IRBuilderBase &builder, uint32_t memoryScope,
                             uint32_t semantics) {
  ir::emitSpirvOp(builder, spv::OpControlBarrier, builder.getVoidTy(),
                  {builder.getInt32(spv::ScopeWorkgroup), builder.getInt32(memoryScope),
                   builder.getInt32(semantics | spv::MemorySemanticsAcquireReleaseMask)},
                  ir::Effects::Barrier);
}

} // namespace clast::checks
