#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/IR/Instructions.h>
#include <spirv/unified1/spirv.hpp>

namespace clast::builtins {

/// An instruction for each kind of operand. `OpNop` where there is none.
struct Opcodes {
  spv::Op forSigned = spv::OpNop;
  spv::Op forUnsigned = forSigned;
  spv::Op forFloat = spv::OpNop;

  spv::Op of(const llvm::Type *type, bool isSigned) const {
    return type->isFPOrFPVectorTy() ? forFloat : isSigned ? forSigned : forUnsigned;
  }
};

/// How an atomic function, a reduction or a scan combines two values.
struct Combiner {
  enum Operator { Add, Subtract, Multiply, Min, Max, And, Or, Xor };

  /// As in `atomic_fetch_add` and `work_group_reduce_add`.
  llvm::StringLiteral name;
  Operator op;
  Opcodes atomic;
  Opcodes uniform;
  Opcodes nonUniform;
  /// The operands count as true or false.
  bool isLogical = false;

  /// On integers. `BAD_BINOP` if there is none.
  llvm::AtomicRMWInst::BinOp atomicOperation(bool isSigned) const;
};

/// The first are in the order of their operators.
llvm::ArrayRef<Combiner> combiners();

/// The combiner that has this instruction in that column, or null.
const Combiner *findCombiner(Opcodes Combiner::*column, spv::Op opcode);

/// `reduce`, `scan_inclusive` and `scan_exclusive`, in the order of spv::GroupOperation.
llvm::ArrayRef<llvm::StringLiteral> scanNames();

} // namespace clast::builtins
