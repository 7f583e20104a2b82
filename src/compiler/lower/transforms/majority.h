#pragma once

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace clast::transforms {

/// If a bitwise operation computes the majority of three values, as hashes and carry-save adders
/// do, emits the form of which a GPU makes one instruction and not two. Otherwise gives null.
///
///   (x & y) | (z & (x ^ y))   =>   x ^ ((x ^ y) & (x ^ z))
llvm::Value *asPlainMajority(llvm::Instruction &root);

} // namespace clast::transforms
