#include "compiler/ir/enumerations.h"

using namespace llvm;
using namespace spv;

namespace clast::ir {
namespace {

/// A value of OpenCL C, and SPIR-V's.
using Pair = std::pair<uint32_t, uint32_t>;

constexpr Pair scopes[] = {{WorkItemScope, ScopeInvocation},
                           {WorkGroupScope, ScopeWorkgroup},
                           {DeviceScope, ScopeDevice},
                           {AllDevicesScope, ScopeCrossDevice},
                           {SubGroupScope, ScopeSubgroup}};
constexpr Pair orders[] = {{Acquire, MemorySemanticsAcquireMask},
                           {Release, MemorySemanticsReleaseMask},
                           {AcquireRelease, MemorySemanticsAcquireReleaseMask},
                           {SequentiallyConsistent, MemorySemanticsSequentiallyConsistentMask}};
constexpr Pair fences[] = {{LocalFence, MemorySemanticsWorkgroupMemoryMask},
                           {GlobalFence, MemorySemanticsCrossWorkgroupMemoryMask},
                           {ImageFence, MemorySemanticsImageMemoryMask}};

enum class Direction { ToSpirv, FromSpirv };
enum class Match { Equal, HasBits };

/// The union of the counterparts of those entries that match.
Value *translate(IRBuilderBase &builder, Value *value, ArrayRef<Pair> table, Direction direction,
                 Match match) {
  value = builder.CreateZExtOrTrunc(value, builder.getInt32Ty());
  Value *result = builder.getInt32(0);
  for (auto [from, to] : table) {
    if (direction == Direction::FromSpirv)
      std::swap(from, to);
    Value *tested = match == Match::HasBits ? builder.CreateAnd(value, from) : value;
    Value *matches = builder.CreateICmpEQ(tested, builder.getInt32(from));
    result = builder.CreateOr(
        builder.CreateSelect(matches, builder.getInt32(to), builder.getInt32(0)), result);
  }
  return result;
}

} // namespace

std::optional<CmpInst::Predicate> floatPredicateOf(Op opcode) {
  switch (opcode) {
  case OpFOrdEqual: return CmpInst::FCMP_OEQ;
  case OpLessOrGreater:
  case OpFOrdNotEqual: return CmpInst::FCMP_ONE;
  case OpFOrdLessThan: return CmpInst::FCMP_OLT;
  case OpFOrdGreaterThan: return CmpInst::FCMP_OGT;
  case OpFOrdLessThanEqual: return CmpInst::FCMP_OLE;
  case OpFOrdGreaterThanEqual: return CmpInst::FCMP_OGE;
  case OpOrdered: return CmpInst::FCMP_ORD;
  case OpUnordered: return CmpInst::FCMP_UNO;
  case OpFUnordNotEqual: return CmpInst::FCMP_UNE;
  case OpFUnordEqual: return CmpInst::FCMP_UEQ;
  case OpFUnordLessThan: return CmpInst::FCMP_ULT;
  case OpFUnordGreaterThan: return CmpInst::FCMP_UGT;
  case OpFUnordLessThanEqual: return CmpInst::FCMP_ULE;
  case OpFUnordGreaterThanEqual: return CmpInst::FCMP_UGE;
  default: return std::nullopt;
  }
}

Value *scopeToSpirv(IRBuilderBase &builder, Value *scope) {
  return translate(builder, scope, scopes, Direction::ToSpirv, Match::Equal);
}

Value *scopeFromSpirv(IRBuilderBase &builder, Value *scope) {
  return translate(builder, scope, scopes, Direction::FromSpirv, Match::Equal);
}

Value *semanticsOf(IRBuilderBase &builder, Value *order, Value *flags) {
  Value *ordering = translate(builder, order, orders, Direction::ToSpirv, Match::Equal);
  return builder.CreateOr(ordering,
                          translate(builder, flags, fences, Direction::ToSpirv, Match::HasBits));
}

Value *orderOfSemantics(IRBuilderBase &builder, Value *semantics) {
  constexpr uint32_t orderBits = 0x1f;
  return translate(builder, builder.CreateAnd(semantics, orderBits), orders, Direction::FromSpirv,
                   Match::Equal);
}

Value *flagsOfSemantics(IRBuilderBase &builder, Value *semantics) {
  return translate(builder, semantics, fences, Direction::FromSpirv, Match::HasBits);
}

} // namespace clast::ir
