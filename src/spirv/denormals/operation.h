#pragma once

#include "spirv/parser.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace clast::spirv::denormals {

/// The operations that Clast writes and that flushing changes, by how they are emulated.
enum class Kind {
  Other,
  Sum,
  Product,
  Quotient,
  MultiplyAdd,
  Comparison,
  /// A negation or an absolute value.
  SignChange,
  /// A minimum, a maximum or a clamp.
  Choice,
  /// Floor or ceiling.
  Rounding,
  Root,
  InverseRoot,
  /// A subgroup's sum, minimum or maximum.
  GroupSumOrChoice,
  GroupProduct,
};

/// An instruction without its type, its result and its floating-point operands.
struct Operation {
  Kind kind = Kind::Other;
  spv::Op opcode = spv::OpNop;
  /// The other operands, such as an extended instruction's number, or a scope and a cluster's size.
  Words before, after;

  auto operator<=>(const Operation &) const = default;
};

struct Use {
  Operation operation;
  Operands operands;
};

/// `glsl` is the ID of the instruction set GLSL.std.450.
Use classify(const Instruction &instruction, Id glsl);

} // namespace clast::spirv::denormals
