#include "program/program.h"

#include <algorithm>
#include <set>

namespace clast::random {
namespace {

using Kind = Statement::Kind;

bool eraseIf(Program &program, const std::function<bool(const Statement &)> &unwanted) {
  size_t erased = std::erase_if(program.variables, unwanted);
  for (Function &function : program.functions)
    erased += std::erase_if(function.body, unwanted);
  forEachStatement(program, [&](Statement &statement) {
    erased +=
        std::erase_if(statement.body, unwanted) + std::erase_if(statement.otherwise, unwanted);
  });
  return erased != 0;
}

void emptyUncalledFunctions(Program &program) {
  std::set<size_t> called;
  for (size_t index = program.functions.size(); index-- > 0;) {
    if (index < program.firstKernel() && !called.contains(index))
      program.functions[index] = {};
    forEachStatement(program.functions[index].body, [&](Statement &statement) {
      if (statement.kind == Kind::Call)
        called.insert(statement.number);
    });
  }
}

bool removeUnreferenced(Program &program) {
  std::set<unsigned> variables;
  std::set<unsigned> labels;
  forEachStatement(program, [&](Statement &statement) {
    if (statement.kind == Kind::Goto)
      labels.insert(statement.number);
    if (statement.kind == Kind::Call)
      variables.insert(statement.variable.id);
    for (Expression &root : statement.expressions)
      forEachExpression(root, [&](Expression &node) { variables.insert(node.variable); });
  });
  return eraseIf(program, [&](const Statement &statement) {
    return (statement.kind == Kind::Declare && !variables.contains(statement.variable.id)) ||
           (statement.kind == Kind::Label && !labels.contains(statement.number));
  });
}

} // namespace

void forEachStatement(Block &block, const std::function<void(Statement &)> &visit) {
  for (Statement &statement : block) {
    visit(statement);
    forEachStatement(statement.body, visit);
    forEachStatement(statement.otherwise, visit);
  }
}

void forEachStatement(Program &program, const std::function<void(Statement &)> &visit) {
  forEachStatement(program.variables, visit);
  for (Function &function : program.functions)
    forEachStatement(function.body, visit);
}

void forEachExpression(Expression &root, const std::function<void(Expression &)> &visit) {
  visit(root);
  for (Expression &operand : root.operands)
    forEachExpression(operand, visit);
}

void removeUnused(Program &program) {
  emptyUncalledFunctions(program);
  while (removeUnreferenced(program)) {
  }
}

void erase(Program &program, const Statement *statement) {
  auto eraseFrom = [&](Block &block) {
    auto found = std::ranges::find(block, statement, [](Statement &each) { return &each; });
    if (found == block.end())
      return;
    statement = nullptr;
    if (found->kind == Kind::Declare)
      found->expressions.clear();
    else
      block.erase(found);
  };
  for (Function &function : program.functions)
    eraseFrom(function.body);
  forEachStatement(program, [&](Statement &parent) {
    eraseFrom(parent.body);
    eraseFrom(parent.otherwise);
  });
}

std::string placeholder(size_t operand) {
  return {'$', static_cast<char>(operand < 10 ? '0' + operand : 'a' + operand - 10)};
}

} // namespace clast::random
