#include "compiler/import/dialect/builtins.h"

using namespace llvm;
using namespace spv;

namespace clast::dialect {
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

ArrayRef<WorkItemFunction> workItemFunctions() {
  using enum WorkItemFunction::Shape;
  static constexpr WorkItemFunction table[] = {
      {"get_global_id", BuiltInGlobalInvocationId, SizePerDimension},
      {"get_local_id", BuiltInLocalInvocationId, SizePerDimension},
      {"get_group_id", BuiltInWorkgroupId, SizePerDimension},
      {"get_global_offset", BuiltInGlobalOffset, SizePerDimension},
      {"get_global_size", BuiltInGlobalSize, SizePerDimension, 1},
      {"get_local_size", BuiltInWorkgroupSize, SizePerDimension, 1},
      {"get_enqueued_local_size", BuiltInEnqueuedWorkgroupSize, SizePerDimension, 1},
      {"get_num_groups", BuiltInNumWorkgroups, SizePerDimension, 1},
      {"get_global_linear_id", BuiltInGlobalLinearId, Size},
      {"get_local_linear_id", BuiltInLocalInvocationIndex, Size},
      {"get_work_dim", BuiltInWorkDim, Word},
      {"get_sub_group_size", BuiltInSubgroupSize, Word},
      {"get_max_sub_group_size", BuiltInSubgroupMaxSize, Word},
      {"get_num_sub_groups", BuiltInNumSubgroups, Word},
      {"get_enqueued_num_sub_groups", BuiltInNumEnqueuedSubgroups, Word},
      {"get_sub_group_id", BuiltInSubgroupId, Word},
      {"get_sub_group_local_id", BuiltInSubgroupLocalInvocationId, Word},
      {"get_sub_group_eq_mask", BuiltInSubgroupEqMask, Mask},
      {"get_sub_group_ge_mask", BuiltInSubgroupGeMask, Mask},
      {"get_sub_group_gt_mask", BuiltInSubgroupGtMask, Mask},
      {"get_sub_group_le_mask", BuiltInSubgroupLeMask, Mask},
      {"get_sub_group_lt_mask", BuiltInSubgroupLtMask, Mask},
  };
  return table;
}

ArrayRef<TypedOperation> atomicOperations() {
  static constexpr TypedOperation table[] = {
      {"add", OpAtomicIAdd, OpAtomicIAdd, OpAtomicFAddEXT},
      {"sub", OpAtomicISub, OpAtomicISub},
      {"min", OpAtomicSMin, OpAtomicUMin, OpAtomicFMinEXT},
      {"max", OpAtomicSMax, OpAtomicUMax, OpAtomicFMaxEXT},
      {"and", OpAtomicAnd, OpAtomicAnd},
      {"or", OpAtomicOr, OpAtomicOr},
      {"xor", OpAtomicXor, OpAtomicXor},
  };
  return table;
}

ArrayRef<TypedOperation> groupOperations() {
  static constexpr TypedOperation table[] = {
      {"add", OpGroupIAdd, OpGroupIAdd, OpGroupFAdd},
      {"min", OpGroupSMin, OpGroupUMin, OpGroupFMin},
      {"max", OpGroupSMax, OpGroupUMax, OpGroupFMax},
      {"mul", OpGroupIMulKHR, OpGroupIMulKHR, OpGroupFMulKHR},
      {"and", OpGroupBitwiseAndKHR, OpGroupBitwiseAndKHR},
      {"or", OpGroupBitwiseOrKHR, OpGroupBitwiseOrKHR},
      {"xor", OpGroupBitwiseXorKHR, OpGroupBitwiseXorKHR},
      {"logical_and", OpGroupLogicalAndKHR, OpGroupLogicalAndKHR},
      {"logical_or", OpGroupLogicalOrKHR, OpGroupLogicalOrKHR},
      {"logical_xor", OpGroupLogicalXorKHR, OpGroupLogicalXorKHR},
  };
  return table;
}

ArrayRef<TypedOperation> nonUniformOperations() {
  static constexpr TypedOperation table[] = {
      {"add", OpGroupNonUniformIAdd, OpGroupNonUniformIAdd, OpGroupNonUniformFAdd},
      {"min", OpGroupNonUniformSMin, OpGroupNonUniformUMin, OpGroupNonUniformFMin},
      {"max", OpGroupNonUniformSMax, OpGroupNonUniformUMax, OpGroupNonUniformFMax},
      {"mul", OpGroupNonUniformIMul, OpGroupNonUniformIMul, OpGroupNonUniformFMul},
      {"and", OpGroupNonUniformBitwiseAnd, OpGroupNonUniformBitwiseAnd},
      {"or", OpGroupNonUniformBitwiseOr, OpGroupNonUniformBitwiseOr},
      {"xor", OpGroupNonUniformBitwiseXor, OpGroupNonUniformBitwiseXor},
      {"logical_and", OpGroupNonUniformLogicalAnd, OpGroupNonUniformLogicalAnd},
      {"logical_or", OpGroupNonUniformLogicalOr, OpGroupNonUniformLogicalOr},
      {"logical_xor", OpGroupNonUniformLogicalXor, OpGroupNonUniformLogicalXor},
  };
  return table;
}

const TypedOperation *findOperation(ArrayRef<TypedOperation> table, Op opcode) {
  const auto *found = find_if(table, [&](const TypedOperation &row) {
    return opcode != OpNop && is_contained({row.forSigned, row.forUnsigned, row.forFloat}, opcode);
  });
  return found == table.end() ? nullptr : found;
}

ArrayRef<StringLiteral> groupOperationNames() {
  static constexpr StringLiteral table[] = {"reduce", "scan_inclusive", "scan_exclusive"};
  return table;
}

ArrayRef<StringLiteral> ballotCountNames() {
  static constexpr StringLiteral table[] = {"sub_group_ballot_bit_count",
                                            "sub_group_ballot_inclusive_scan",
                                            "sub_group_ballot_exclusive_scan"};
  return table;
}

ArrayRef<SubgroupFunction> subgroupFunctions() {
  static constexpr SubgroupFunction table[] = {
      {"sub_group_elect", OpGroupNonUniformElect, false, true},
      {"sub_group_non_uniform_all", OpGroupNonUniformAll, true, true},
      {"sub_group_non_uniform_any", OpGroupNonUniformAny, true, true},
      {"sub_group_non_uniform_all_equal", OpGroupNonUniformAllEqual, false, true},
      {"sub_group_non_uniform_broadcast", OpGroupNonUniformBroadcast},
      {"sub_group_broadcast_first", OpGroupNonUniformBroadcastFirst},
      {"sub_group_ballot", OpGroupNonUniformBallot, true},
      {"sub_group_inverse_ballot", OpGroupNonUniformInverseBallot, false, true},
      {"sub_group_ballot_bit_extract", OpGroupNonUniformBallotBitExtract, false, true},
      {"sub_group_ballot_find_lsb", OpGroupNonUniformBallotFindLSB},
      {"sub_group_ballot_find_msb", OpGroupNonUniformBallotFindMSB},
      {"sub_group_shuffle", OpGroupNonUniformShuffle},
      {"sub_group_shuffle_xor", OpGroupNonUniformShuffleXor},
      {"sub_group_shuffle_up", OpGroupNonUniformShuffleUp},
      {"sub_group_shuffle_down", OpGroupNonUniformShuffleDown},
      {"sub_group_rotate", OpGroupNonUniformRotateKHR},
      {"sub_group_clustered_rotate", OpGroupNonUniformRotateKHR},
  };
  return table;
}

ArrayRef<ImageQuery> imageQueries() {
  static constexpr ImageQuery table[] = {
      {"get_image_channel_order", OpImageQueryOrder, 0x10B0},
      {"get_image_channel_data_type", OpImageQueryFormat, 0x10D0},
      {"get_image_num_mip_levels", OpImageQueryLevels},
      {"get_image_num_samples", OpImageQuerySamples},
  };
  return table;
}

ArrayRef<std::pair<StringLiteral, StringLiteral>> renamedFloatFunctions() {
  static constexpr std::pair<StringLiteral, StringLiteral> table[] = {
      {"fclamp", "clamp"}, {"fmax_common", "max"}, {"fmin_common", "min"}};
  return table;
}

ArrayRef<FloatComparison> floatComparisons() {
  static constexpr FloatComparison table[] = {
      {"isequal", OpFOrdEqual, CmpInst::FCMP_OEQ},
      {"islessgreater", OpFOrdNotEqual, CmpInst::FCMP_ONE},
      {"isless", OpFOrdLessThan, CmpInst::FCMP_OLT},
      {"isgreater", OpFOrdGreaterThan, CmpInst::FCMP_OGT},
      {"islessequal", OpFOrdLessThanEqual, CmpInst::FCMP_OLE},
      {"isgreaterequal", OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
      {"isordered", OpOrdered, CmpInst::FCMP_ORD},
      {"isunordered", OpUnordered, CmpInst::FCMP_UNO},
      {"isnotequal", OpFUnordNotEqual, CmpInst::FCMP_UNE},
      {"", OpLessOrGreater, CmpInst::FCMP_ONE},
      {"", OpFUnordEqual, CmpInst::FCMP_UEQ},
      {"", OpFUnordLessThan, CmpInst::FCMP_ULT},
      {"", OpFUnordGreaterThan, CmpInst::FCMP_UGT},
      {"", OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
      {"", OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE},
  };
  return table;
}

std::optional<CmpInst::Predicate> floatPredicateOf(Op opcode) {
  for (const FloatComparison &comparison : floatComparisons())
    if (comparison.opcode == opcode)
      return comparison.predicate;
  return std::nullopt;
}

ArrayRef<FloatTest> floatTests() {
  static constexpr FloatTest table[] = {{"isnan", OpIsNan},
                                        {"isinf", OpIsInf},
                                        {"isfinite", OpIsFinite},
                                        {"isnormal", OpIsNormal},
                                        {"signbit", OpSignBitSet}};
  return table;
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

} // namespace clast::dialect
