#include "program/steps.h"

#include <map>

namespace clast::random {
namespace {

using Kind = Statement::Kind;

class Flattener {
public:
  std::vector<Step> run(const Block &body) {
    add(body, {});
    steps.push_back({Step::Kind::Return});
    for (Step &step : steps)
      if (step.destination != 0)
        step.destination =
            positions.contains(step.destination) ? positions[step.destination] : nowhere;
    return std::move(steps);
  }

private:
  /// Stands for a position until all are known.
  using Mark = size_t;

  struct Exits {
    Mark onBreak = 0;
    Mark onContinue = 0;
  };

  Mark markOf(const Statement &statement) {
    Mark &mark = statement.kind == Kind::Goto || statement.kind == Kind::Label
                     ? labels[statement.number]
                     : cases[&statement];
    return mark = mark ? mark : ++marks;
  }

  void place(Mark mark) { positions[mark] = steps.size(); }

  void jump(const Statement &statement, Mark mark, const Expression *ifZero = nullptr) {
    steps.push_back({ifZero ? Step::Kind::JumpIfZero : Step::Kind::Jump, &statement, ifZero, mark});
  }

  void add(const Block &block, Exits exits) {
    for (const Statement &statement : block)
      add(statement, exits);
  }

  void addIf(const Statement &statement, Exits exits) {
    Mark otherwise = ++marks;
    Mark end = ++marks;
    jump(statement, otherwise, &statement.expressions[0]);
    add(statement.body, exits);
    jump(statement, end);
    place(otherwise);
    add(statement.otherwise, exits);
    place(end);
  }

  void addLoop(const Statement &loop) {
    Mark top = ++marks;
    Exits exits = {++marks, ++marks};
    bool isFor = loop.kind == Kind::For;
    if (isFor)
      steps.push_back({Step::Kind::Evaluate, &loop, &loop.expressions[0]});
    place(top);
    if (loop.kind != Kind::DoWhile)
      jump(loop, exits.onBreak, &loop.expressions[isFor]);
    add(loop.body, exits);
    place(exits.onContinue);
    if (isFor)
      steps.push_back({Step::Kind::Evaluate, &loop, &loop.expressions[2]});
    if (loop.kind == Kind::DoWhile)
      jump(loop, exits.onBreak, &loop.expressions[0]);
    jump(loop, top);
    place(exits.onBreak);
  }

  void addSwitch(const Statement &statement, Exits exits) {
    exits.onBreak = ++marks;
    Mark fallback = exits.onBreak;
    for (const Statement &inner : statement.body) {
      if (inner.kind == Kind::Case)
        steps.push_back({Step::Kind::JumpIfEqual, &statement, &statement.expressions[0],
                         markOf(inner), inner.number});
      if (inner.kind == Kind::Default)
        fallback = markOf(inner);
    }
    steps.push_back({Step::Kind::Evaluate, &statement, &statement.expressions[0]});
    jump(statement, fallback);
    add(statement.body, exits);
    place(exits.onBreak);
  }

  void add(const Statement &statement, Exits exits) {
    const Expression *first = statement.expressions.empty() ? nullptr : &statement.expressions[0];
    switch (statement.kind) {
    case Kind::Effect: return steps.push_back({Step::Kind::Evaluate, &statement, first});
    case Kind::Declare: return steps.push_back({Step::Kind::Declare, &statement, first});
    case Kind::Call: return steps.push_back({Step::Kind::Call, &statement});
    case Kind::Return: return steps.push_back({Step::Kind::Return, &statement, first});
    case Kind::If: return addIf(statement, exits);
    case Kind::For:
    case Kind::While:
    case Kind::DoWhile: return addLoop(statement);
    case Kind::Switch: return addSwitch(statement, exits);
    case Kind::Case:
    case Kind::Default:
    case Kind::Label: return place(markOf(statement));
    case Kind::Goto: return jump(statement, markOf(statement));
    case Kind::Break: return jump(statement, exits.onBreak);
    case Kind::Continue: return jump(statement, exits.onContinue);
    case Kind::Exchange:
      steps.push_back({Step::Kind::Barrier, &statement});
      add(statement.body, exits);
      return steps.push_back({Step::Kind::Barrier, &statement});
    }
  }

  std::vector<Step> steps;
  Mark marks = 0;
  std::map<Mark, size_t> positions;
  std::map<unsigned, Mark> labels;
  std::map<const Statement *, Mark> cases;
};

} // namespace

std::vector<Step> flatten(const Block &body) { return Flattener().run(body); }

} // namespace clast::random
