#include "compiler/lower/builtins/combiners.h"

using namespace llvm;
using namespace spv;

namespace clast::builtins {
namespace {

using enum Combiner::Operator;

// clang-format off
constexpr Combiner table[] = {
    {"add", Add, {OpAtomicIAdd, OpAtomicIAdd, OpAtomicFAddEXT},
                 {OpGroupIAdd, OpGroupIAdd, OpGroupFAdd},
                 {OpGroupNonUniformIAdd, OpGroupNonUniformIAdd, OpGroupNonUniformFAdd}},
    {"sub", Subtract, {OpAtomicISub}, {}, {}},
    {"mul", Multiply, {},
                 {OpGroupIMulKHR, OpGroupIMulKHR, OpGroupFMulKHR},
                 {OpGroupNonUniformIMul, OpGroupNonUniformIMul, OpGroupNonUniformFMul}},
    {"min", Min, {OpAtomicSMin, OpAtomicUMin, OpAtomicFMinEXT},
                 {OpGroupSMin, OpGroupUMin, OpGroupFMin},
                 {OpGroupNonUniformSMin, OpGroupNonUniformUMin, OpGroupNonUniformFMin}},
    {"max", Max, {OpAtomicSMax, OpAtomicUMax, OpAtomicFMaxEXT},
                 {OpGroupSMax, OpGroupUMax, OpGroupFMax},
                 {OpGroupNonUniformSMax, OpGroupNonUniformUMax, OpGroupNonUniformFMax}},
    {"and", And, {OpAtomicAnd}, {OpGroupBitwiseAndKHR}, {OpGroupNonUniformBitwiseAnd}},
    {"or",  Or,  {OpAtomicOr},  {OpGroupBitwiseOrKHR},  {OpGroupNonUniformBitwiseOr}},
    {"xor", Xor, {OpAtomicXor}, {OpGroupBitwiseXorKHR}, {OpGroupNonUniformBitwiseXor}},
    {"logical_and", And, {}, {OpGroupLogicalAndKHR}, {OpGroupNonUniformLogicalAnd}, true},
    {"logical_or",  Or,  {}, {OpGroupLogicalOrKHR},  {OpGroupNonUniformLogicalOr},  true},
    {"logical_xor", Xor, {}, {OpGroupLogicalXorKHR}, {OpGroupNonUniformLogicalXor}, true},
};
// clang-format on

} // namespace

AtomicRMWInst::BinOp Combiner::atomicOperation(bool isSigned) const {
  switch (isSigned ? atomic.forSigned : atomic.forUnsigned) {
  case OpAtomicIAdd: return AtomicRMWInst::Add;
  case OpAtomicISub: return AtomicRMWInst::Sub;
  case OpAtomicSMin: return AtomicRMWInst::Min;
  case OpAtomicUMin: return AtomicRMWInst::UMin;
  case OpAtomicSMax: return AtomicRMWInst::Max;
  case OpAtomicUMax: return AtomicRMWInst::UMax;
  case OpAtomicAnd: return AtomicRMWInst::And;
  case OpAtomicOr: return AtomicRMWInst::Or;
  case OpAtomicXor: return AtomicRMWInst::Xor;
  default: return AtomicRMWInst::BAD_BINOP;
  }
}

ArrayRef<Combiner> combiners() { return table; }

const Combiner *findCombiner(Opcodes Combiner::*column, Op opcode) {
  const auto *found = find_if(table, [&](const Combiner &row) {
    const Opcodes &opcodes = row.*column;
    return opcode != OpNop &&
           is_contained({opcodes.forSigned, opcodes.forUnsigned, opcodes.forFloat}, opcode);
  });
  return found == std::end(table) ? nullptr : found;
}

ArrayRef<StringLiteral> scanNames() {
  static constexpr StringLiteral names[] = {"reduce", "scan_inclusive", "scan_exclusive"};
  return names;
}

} // namespace clast::builtins
