#pragma once

#include "compiler/ir/mangling.h"
#include "compiler/lower/builtins/emitter.h"

/// The table of built-ins. Each family's part of it is in the file of that name.
namespace clast::builtins {

/// One call of a built-in, while it is being replaced.
class Call : public Emitter {
public:
  using Emitter::Emitter;

  llvm::Value *operator[](size_t index) const { return arguments[index]; }
  llvm::Type *resultType() const { return original.getType(); }
  /// Whether a parameter, or what it points to, is a signed integer.
  bool isSigned(size_t index = 0) const { return name->parameters[index].isSigned(); }
  std::optional<uint64_t> constant(size_t index) const;
  /// Gives what follows the liberties with floating point that the call has.
  void inheritFastMath();
  /// The result of a built-in that returns nothing.
  llvm::Value *done() const { return &original; }
  /// Reports an error at the call, and returns a result that stands in for the real one.
  llvm::Value *fail(const llvm::Twine &message);

  const ir::MangledName *name = nullptr;
  ValueList arguments;
  /// What the `*` of the table's entry matched.
  llvm::StringRef suffix;
  unsigned code = 0;
};

struct Builtin {
  /// A final `*` matches any rest of a name.
  llvm::StringLiteral name;
  /// A letter for each parameter: `f` float, `i` integer and `n` either, as scalars or vectors; `u`
  /// a scalar integer; `p` a pointer; `x` anything. Those after a `|` may be left out, and a `*`
  /// stands for any more. Capitals share one element type, and scalars among them become vectors.
  llvm::StringLiteral parameters;
  /// Returns the result, or null without emitting anything if this is no built-in after all.
  llvm::Value *(*lower)(Call &);
  /// Tells a lowering that serves several built-ins which one it is.
  unsigned code = 0;
};

using Family = llvm::ArrayRef<Builtin>;

Family atomicBuiltins();
Family commonBuiltins();
Family conversionBuiltins();
Family geometricBuiltins();
Family integerBuiltins();
Family mathBuiltins();
Family memoryBuiltins();
Family relationalBuiltins();
Family subgroupBuiltins();
Family synchronizationBuiltins();
Family unsupportedBuiltins();
Family workGroupBuiltins();
Family workItemBuiltins();

// Lowerings that several families use.

/// The code is an intrinsic that is overloaded on its result alone.
llvm::Value *lowerToIntrinsic(Call &call);
llvm::Value *lowerMin(Call &call);
llvm::Value *lowerMax(Call &call);
llvm::Value *lowerClamp(Call &call);

/// Replaces the calls of one declared function if it is a built-in.
void expandCallsOf(llvm::Function &declaration, const Options &options, Diagnostics &diagnostics);

} // namespace clast::builtins
