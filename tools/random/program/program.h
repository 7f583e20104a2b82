#pragma once

#include "program/value.h"
#include "program/workload.h"

#include <functional>
#include <memory>
#include <optional>

namespace clast::random {

class WorkItem;

struct Variable {
  /// Unique in the program, and not 0.
  unsigned id = 0;
  const Type *type = nullptr;
  Space space = Space::Private;
  /// At least the type's.
  unsigned alignment = 1;

  std::string name() const { return "v" + std::to_string(id); }
};

/// A node carries both its spelling and its meaning. Only the outermost node of a statement has
/// side effects, so the order of evaluation never matters.
struct Expression {
  /// Null if it is run for its effect, or is a part of its parent that must stay as it is.
  const Type *type = nullptr;
  /// `$0` to `$9` and `$a` onwards stand for the operands. Needs no parentheses around it.
  std::string format;
  std::vector<Expression> operands;
  std::function<Value(WorkItem &, const Expression &)> meaning;
  /// An lvalue, which evaluates to its address.
  bool isPlace = false;
  /// The variable that it names, or 0.
  unsigned variable = 0;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
  enum class Kind {
    /// Expressions: the effect.
    Effect,
    /// Expressions: the initializer, or none.
    Declare,
    /// Expressions: the arguments. The result goes to `variable`, if that has an id.
    Call,
    /// Expressions: the condition.
    If,
    /// Expressions: start, condition, step.
    For,
    While,
    DoWhile,
    /// Expressions: the selector. The body has the Case and Default statements.
    Switch,
    Case,
    Default,
    Label,
    Goto,
    Break,
    Continue,
    /// Expressions: the result, or none.
    Return,
    /// The body between two barriers. In it, work-items use each other's memory.
    Exchange,
  };

  Kind kind = Kind::Effect;
  std::vector<Expression> expressions;
  Block body;
  Block otherwise;
  /// The label, the value of a case, or the index of the callee.
  unsigned number = 0;
  Variable variable;
};

struct Function {
  const Type *result = nullptr;
  std::vector<Variable> parameters;
  bool noInline = false;
  Block body;
};

struct Program {
  std::shared_ptr<Types> types;
  /// Declarations at program scope.
  Block variables;
  /// Callees come before their callers. The kernels are last, one for each launch.
  std::vector<Function> functions;
  Workload workload;
  bool needsOpenCl3 = false;
  /// It is built with -cl-mad-enable, and no result depends on whether a product is fused.
  bool mayFuse = false;

  size_t firstKernel() const { return functions.size() - workload.launches.size(); }
};

constexpr const char *kernelName = "test";

/// The OpenCL C source.
std::string print(const Program &program);

/// Drops the declarations and labels that nothing refers to, and empties functions without callers.
void removeUnused(Program &program);

/// Visit outer nodes before inner ones.
void forEachStatement(Block &block, const std::function<void(Statement &)> &visit);
void forEachStatement(Program &program, const std::function<void(Statement &)> &visit);
void forEachExpression(Expression &root, const std::function<void(Expression &)> &visit);

/// Takes the statement out of its block. A declaration only loses its initializer.
void erase(Program &program, const Statement *statement);

/// How a format refers to an operand.
std::string placeholder(size_t operand);

} // namespace clast::random
