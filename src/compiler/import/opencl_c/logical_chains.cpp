#include "compiler/import/opencl_c/logical_chains.h"

#include <clang/AST/Expr.h>

using namespace clang;

namespace clast::frontend {
namespace {

constexpr size_t longChain = 16;

/// There is one operator between each two operands, in the order of the source.
Expr *regroup(ArrayRef<BinaryOperator *> operators, ArrayRef<Expr *> operands) {
  if (operators.empty())
    return operands.front();
  const size_t middle = operators.size() / 2;
  BinaryOperator *root = operators[middle];
  root->setLHS(regroup(operators.take_front(middle), operands.take_front(middle + 1)));
  root->setRHS(regroup(operators.drop_front(middle + 1), operands.drop_front(middle + 1)));
  return root;
}

/// Adds the operands of the chain that ends in `last` to `pending`.
void balance(BinaryOperator &last, SmallVectorImpl<Stmt *> &pending) {
  SmallVector<BinaryOperator *> operators;
  SmallVector<Expr *> operands;
  Expr *rest = last.getLHS();
  while (true) {
    auto *next = dyn_cast<BinaryOperator>(rest->IgnoreParens());
    if (!next || next->getOpcode() != last.getOpcode() || next->getType() != last.getType())
      break;
    operators.push_back(next);
    operands.push_back(next->getRHS());
    rest = next->getLHS();
  }
  operands.push_back(rest);
  llvm::append_range(pending, operands);
  pending.push_back(last.getRHS());
  if (operators.size() < longChain || last.getType()->isVectorType())
    return;
  std::ranges::reverse(operators);
  std::ranges::reverse(operands);
  last.setLHS(regroup(operators, operands));
}

} // namespace

void balanceLogicalChains(Stmt &body) {
  SmallVector<Stmt *, 64> pending = {&body};
  while (!pending.empty()) {
    Stmt *statement = pending.pop_back_val();
    if (auto *last = dyn_cast_or_null<BinaryOperator>(statement); last && last->isLogicalOp())
      balance(*last, pending);
    else if (statement)
      llvm::append_range(pending, statement->children());
  }
}

} // namespace clast::frontend
