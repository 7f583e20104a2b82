#include "harness/reducer.h"

#include "program/numbers.h"

#include <algorithm>

namespace clast::random {
namespace {

using Kind = Statement::Kind;

/// Each changes the program that it was listed for, and makes the others in its list void.
using Edits = std::vector<std::function<void()>>;

void forEachBlock(Program &program, const std::function<void(Block &)> &visit) {
  std::for_each(program.functions.rbegin(), program.functions.rend(),
                [&](Function &function) { visit(function.body); });
  forEachStatement(program, [&](Statement &statement) {
    visit(statement.body);
    visit(statement.otherwise);
  });
}

bool hasBreakOrContinue(Block &block) {
  bool found = false;
  forEachStatement(block, [&](Statement &statement) {
    found |= statement.kind == Kind::Break || statement.kind == Kind::Continue;
  });
  return found;
}

/// Removes up to `run` statements in a row, but not declarations, which go when they are unused.
Edits removals(Program &program, size_t run) {
  Edits edits;
  forEachBlock(program, [&](Block &block) {
    auto isDeclaration = [](const Statement &each) { return each.kind == Kind::Declare; };
    for (size_t end = block.size(); end >= run; end -= run)
      edits.emplace_back([&block, end, run, isDeclaration] {
        auto kept = std::remove_if(block.begin() + end - run, block.begin() + end,
                                   std::not_fn(isDeclaration));
        block.erase(kept, block.begin() + end);
      });
  });
  return edits;
}

/// Puts the body of a branch or a loop in its place.
Edits unwrappings(Program &program) {
  Edits edits;
  forEachBlock(program, [&](Block &block) {
    for (auto position = block.begin(); position != block.end(); ++position) {
      bool isLoop = position->kind == Kind::For || position->kind == Kind::While ||
                    position->kind == Kind::DoWhile;
      if (position->kind != Kind::If && (!isLoop || hasBreakOrContinue(position->body)))
        continue;
      for (Block *inner : {&position->body, &position->otherwise})
        edits.emplace_back([&block, position, inner] {
          Block body = std::move(*inner);
          block.insert(block.erase(position), body.begin(), body.end());
        });
    }
  });
  return edits;
}

/// Replaces a value by a constant, or by a value of the same type from within it.
void addSimplifications(Edits &edits, Expression &node) {
  if (!node.type || node.isPlace || (node.operands.empty() && node.type->lanes == 1))
    return;
  if (node.type->isNumber())
    for (int value : {0, 1})
      edits.emplace_back([&node, value] {
        const Type &type = *node.type;
        Value constant;
        constant.lanes.fill(type.isFloat() ? fromReal(type, value) : value);
        node = literal(&type, constant);
      });
  for (Expression &operand : node.operands)
    forEachExpression(operand, [&](Expression &inner) {
      if (inner.type == node.type && !inner.isPlace && inner.format[0] != '{')
        edits.emplace_back([&node, &inner] { node = Expression(inner); });
    });
}

Edits simplifications(Program &program) {
  Edits edits;
  forEachStatement(program, [&](Statement &statement) {
    if (statement.kind == Kind::Declare && statement.variable.space == Space::Private)
      edits.emplace_back([&statement] { statement.expressions.clear(); });
    for (Expression &root : statement.expressions)
      forEachExpression(root, [&](Expression &node) {
        // That condition keeps a pointer within its bounds.
        if (statement.kind != Kind::For || &node != &root)
          addSimplifications(edits, node);
      });
  });
  return edits;
}

} // namespace

Program reduce(Program program,
               const std::function<bool(const Program &, const Expectation &)> &stillFails) {
  size_t size = print(program).size();
  auto tryAll = [&](const std::function<Edits(Program &)> &list) {
    for (size_t next = 0;;) {
      Program candidate = program;
      Edits edits = list(candidate);
      if (next >= edits.size())
        return;
      edits[next]();
      removeUnused(candidate);
      size_t smaller = print(candidate).size();
      std::variant<Expectation, Fault> outcome = Fault();
      if (smaller < size)
        outcome = interpret(candidate);
      if (auto *expected = std::get_if<Expectation>(&outcome);
          expected && stillFails(candidate, *expected)) {
        program = std::move(candidate);
        size = smaller;
      } else {
        ++next;
      }
    }
  };
  for (size_t before = SIZE_MAX; size < before;) {
    before = size;
    for (size_t run : {4, 1})
      tryAll([run](Program &candidate) { return removals(candidate, run); });
    tryAll(unwrappings);
    if (size == before)
      tryAll(simplifications);
  }
  return program;
}

} // namespace clast::random
