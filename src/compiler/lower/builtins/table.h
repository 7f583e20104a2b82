#pragma once

#include "compiler/ir/calls.h"
#include "compiler/lower/builtins/combiners.h"
#include "compiler/lower/builtins/emitter.h"
#include "compiler/lower/builtins/forms.h"

/// The table of built-ins, which serves both targets and the reading of SPIR-V. Each family's rows
/// are in the file of that name, after their bodies.
namespace clast::builtins {

struct Builtin {
  /// May have parts that vary, which `Variant` lists, and `[parts]` that may be left out.
  llvm::StringLiteral name;
  /// A letter for each parameter: `f` float, `i` integer and `n` either, as scalars or vectors; `u`
  /// a scalar integer; `p` a pointer; `m` an image; `x` anything. Those after a `|` may be left
  /// out, and a `*` stands for any more. Capitals share one element type, and scalars among them
  /// become vectors.
  llvm::StringLiteral parameters;
  /// What it is in Kernel-flavour SPIR-V.
  Form form;
  /// What it becomes for Vulkan. Null if the call stays, for a later pass or as an error.
  Body *vulkan = nullptr;
  /// Tells a body that serves several built-ins which one it is.
  unsigned code = 0;
};

/// What the varying parts of a row's name stand for in one function's name.
struct Variant {
  /// `{op}`: `add`, `min`, `logical_and` and so on.
  const Combiner *combiner = nullptr;
  /// `{scan}`: `reduce`, `scan_inclusive` or `scan_exclusive`.
  spv::GroupOperation scan = spv::GroupOperationReduce;
  /// `{sat}`: `_sat` or nothing. `{rounding}`: `_rte`, `_rtz`, `_rtp`, `_rtn` or nothing.
  ir::ConversionMode conversion;
  /// `{type}`: such as `uchar4`. `{rest}`: all that is left. `{n}`, any digits, is not kept.
  llvm::StringRef text;
};

/// A function that a row fits.
struct Match {
  const Builtin *builtin = nullptr;
  ir::MangledName name;
  Variant variant;
  /// The parameters with capital letters, and their common type.
  llvm::SmallVector<unsigned, 4> shared;
  llvm::Type *sharedType = nullptr;
};

/// One call of a built-in, while it is being replaced.
class Call : public Emitter {
public:
  Call(llvm::CallInst &instruction, const Match &match, const Options &options,
       Diagnostics &diagnostics);

  llvm::Value *operator[](size_t index) const { return arguments[index]; }
  llvm::Type *resultType() const { return original.getType(); }
  /// Whether a parameter, or what it points to, is a signed integer.
  bool isSigned(size_t index = 0) const;
  std::optional<uint64_t> constant(size_t index) const;
  /// The rounding that the name asks for, if it does.
  Rounding roundingOr(Rounding otherwise) const;
  /// For a reduction or a scan. One with a second argument is clustered.
  spv::GroupOperation groupOperation() const;
  /// Gives what follows the liberties with floating point that the call has.
  void inheritFastMath();
  /// The result of a built-in that returns nothing.
  llvm::Value *done() const { return &original; }
  /// Reports an error at the call, and returns a result that stands in for the real one.
  llvm::Value *fail(const llvm::Twine &message);

  const Builtin &builtin;
  const ir::MangledName *name;
  const Variant &variant;
  unsigned code;
  ValueList arguments;
};

using Family = llvm::ArrayRef<Builtin>;

Family atomicBuiltins();
Family commonBuiltins();
Family conversionBuiltins();
Family geometricBuiltins();
Family imageBuiltins();
Family integerBuiltins();
Family mathBuiltins();
Family memoryBuiltins();
Family openclOnlyBuiltins();
Family relationalBuiltins();
Family subgroupBuiltins();
Family synchronizationBuiltins();
Family workGroupBuiltins();
Family workItemBuiltins();

/// The first row that passes the test, or null.
const Builtin *findBuiltin(llvm::function_ref<bool(const Builtin &)> test);
std::optional<Match> matchBuiltin(const ir::MangledName &name,
                                  llvm::ArrayRef<llvm::Type *> parameters);
std::optional<Match> matchBuiltin(const llvm::Function &declaration);

/// Replaces each call of a function with what `body` makes of it.
void replaceCalls(llvm::Function &declaration, const Match &match, Body *body,
                  const Options &options, Diagnostics &diagnostics);

/// Replaces the calls of one declared function for Vulkan, if it is a built-in.
void expandCallsOf(llvm::Function &declaration, const Options &options, Diagnostics &diagnostics);

// Bodies that several families use.

/// The code is an intrinsic that is overloaded on its result alone.
Body lowerToIntrinsic;
Body lowerMin, lowerMax, lowerClamp;

} // namespace clast::builtins
