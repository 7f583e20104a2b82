#pragma once

#include "generator/scope.h"

#include <algorithm>

namespace clast::random {

/// What the functions of one program share while they are being made.
struct Workshop {
  Workshop(uint64_t seed, const Dialect &dialect, unsigned size);

  Variable newVariable(const Type *type, Space space = Space::Private);
  /// The pointer type of SharedMemory::base.
  const Type *baseType(Target slice);

  /// How to call a finished helper function.
  struct Helper {
    unsigned index;
    bool hasBarriers;
    /// The slice behind its last parameter, if that is the base of shared memory.
    std::optional<Target> slice;
  };

  Dice dice;
  Program program;
  Types &types;
  Palette palette;
  /// Statements that may still be made.
  int budget;
  unsigned lastId = 0;
  std::vector<Helper> helpers;
  /// At program scope.
  std::vector<Variable> tables;
  std::vector<SharedMemory> shared;
};

/// Makes the body of one function. Every variable is declared at the top, so any jump is legal.
class FunctionBuilder {
public:
  FunctionBuilder(Workshop &workshop, unsigned callDepth);

  /// A uint in which the function sums up what it sees.
  Recipe checksum;
  /// Arrays of an int for each commuting atomic function, which all work-items apply it to.
  std::vector<Expression> tallies;
  /// Points at a cell of contention.h for each group, if the function has such.
  std::optional<Expression> cells;
  Function function;
  Scope scope;

  Variable addParameter(const Type *type);
  Variable declare(const Type *type, std::optional<Expression> initial,
                   Space space = Space::Private);
  /// Runs an effect among the declarations.
  void prepare(Statement effect);
  void declareVariables(unsigned count);
  /// Appends statements. `leave` makes those that return.
  void addStatements(unsigned count, bool hasBarriers, std::function<Block()> leave);
  Statement observe();
  /// Takes a uint.
  Statement addToChecksum(Expression value);
  const Type *variableType();
  /// Puts the declarations that the statements turned out to need before them.
  Function finish();

private:
  /// Where a statement stands.
  struct Context {
    /// Every work-item of the group gets here, so it may be a barrier.
    bool isUniform = false;
    bool canBreak = false;
    bool canContinue = false;
    bool canReturn = false;
    bool canGoto = false;
    unsigned depth = 0;
  };

  // random_effects.cpp
  Statement effect();
  Statement assignment();
  Statement updateOfPlace();
  Statement storeThroughPointer();
  Statement atomicOperation();
  Statement exchange();
  const Route &writablePlace(const std::function<bool(const Type &)> &wanted);

  // random_contention.cpp
  Statement contend(const Expression &cells, bool isUniform);
  Block contendInLocalMemory();

  // random_float_chains.cpp
  Block floatChain();

  // random_calls.cpp
  Block call(const Context &context);
  const Workshop::Helper &newHelper(bool hasBarriers);
  const SharedMemory *sharedMemoryFor(const Workshop::Helper &helper);
  bool canCall(const Workshop::Helper &helper, const Context &context);

  // random_control_flow.cpp
  Block block(unsigned count, const Context &context);
  Block nested(Context context);
  Block statement(const Context &context);
  Block divergentRegion(unsigned count, Context context);
  void connectGotos(Block &region);
  Expression condition(const Context &context);
  Expression whileFuelLasts(Expression condition);
  Statement branch(const Context &context);
  Statement jump(const Context &context);
  Statement countedLoop(Context context);
  Statement fueledLoop(Context context);
  Statement pointerLoop(Context context);
  Statement switchStatement(Context context);

  Workshop &workshop;
  Dice &dice;
  Types &types;
  const unsigned callDepth;
  Block declarations;
  std::function<Block()> leave;
  /// Every loop without a counter burns some, and so ends.
  Variable fuel;
  /// Of the enclosing loops that all work-items go through together.
  std::vector<Variable> uniformCounters;
};

inline Statement effectOf(Expression effect) {
  return {Statement::Kind::Effect, {std::move(effect)}};
}

inline void append(Block &block, Block more) { std::ranges::move(more, std::back_inserter(block)); }

} // namespace clast::random
