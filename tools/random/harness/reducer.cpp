#include "harness/reducer.h"

#include "program/numbers.h"

#include <algorithm>
#include <future>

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

using EditLister = std::function<Edits(Program &)>;

struct Candidate {
  /// Its edit's place in the list.
  size_t edit;
  Program program;
  Expectation expected;
};

/// Up to `count` results of the edits from `next` on that are smaller and defined.
std::vector<Candidate> candidatesOf(const Program &program, const EditLister &list, size_t next,
                                    size_t count) {
  std::vector<Candidate> candidates;
  for (size_t size = print(program).size(); candidates.size() < count; ++next) {
    Program edited = program;
    Edits edits = list(edited);
    if (next >= edits.size())
      break;
    edits[next]();
    removeUnused(edited);
    if (print(edited).size() >= size)
      continue;
    std::variant<Expectation, Fault> outcome = interpret(edited);
    if (auto *expected = std::get_if<Expectation>(&outcome))
      candidates.push_back({next, std::move(edited), std::move(*expected)});
  }
  return candidates;
}

Candidate *firstThatFails(std::vector<Candidate> &candidates, const FailureTest &stillFails) {
  std::vector<std::future<bool>> fails(candidates.size());
  for (size_t job = 0; job < fails.size(); ++job)
    fails[job] = std::async(std::launch::async, [&, job] {
      return stillFails(job, candidates[job].program, candidates[job].expected);
    });
  for (size_t job = 0; job < fails.size(); ++job)
    if (fails[job].get())
      return &candidates[job];
  return nullptr;
}

} // namespace

Program reduce(Program program, size_t jobs, const FailureTest &stillFails) {
  auto tryAll = [&](const EditLister &list) {
    for (size_t next = 0;;) {
      std::vector<Candidate> candidates = candidatesOf(program, list, next, jobs);
      if (candidates.empty())
        return;
      Candidate *failing = firstThatFails(candidates, stillFails);
      next = failing ? failing->edit : candidates.back().edit + 1;
      if (failing)
        program = std::move(failing->program);
    }
  };
  auto size = [&] { return print(program).size(); };
  for (size_t before = SIZE_MAX; size() < before;) {
    before = size();
    for (size_t run : {4, 1})
      tryAll([run](Program &candidate) { return removals(candidate, run); });
    tryAll(unwrappings);
    if (size() == before)
      tryAll(simplifications);
  }
  return program;
}

} // namespace clast::random
