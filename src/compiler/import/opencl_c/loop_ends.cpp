#include "compiler/import/opencl_c/loop_ends.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace clast::frontend {
namespace {

void addStep(Stmt *&loop, const ASTContext &context) {
  Expr *step = IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(context.IntTy), 0),
                                      context.IntTy, loop->getBeginLoc());
  if (auto *counted = dyn_cast<ForStmt>(loop); counted && !counted->getInc())
    counted->setInc(step);
  if (auto *plain = dyn_cast<WhileStmt>(loop))
    loop = new (context) ForStmt(context, nullptr, plain->getCond(), plain->getConditionVariable(),
                                 step, plain->getBody(), plain->getWhileLoc(),
                                 plain->getLParenLoc(), plain->getRParenLoc());
}

} // namespace

void markLoopEnds(Stmt &body, const ASTContext &context) {
  // Each statement, with the place in its parent of the innermost loop around it.
  SmallVector<std::pair<Stmt *, Stmt **>, 64> pending = {{&body, nullptr}};
  llvm::SmallSetVector<Stmt **, 4> continued;
  while (!pending.empty()) {
    auto [statement, loop] = pending.pop_back_val();
    if (isa<ContinueStmt>(statement) && loop)
      continued.insert(loop);
    for (Stmt *&child : statement->children())
      if (child && !isa<Expr>(child) && !isa<DeclStmt>(child))
        pending.emplace_back(child, isa<ForStmt, WhileStmt, DoStmt>(child) ? &child : loop);
  }
  for (Stmt **loop : continued)
    addStep(*loop, context);
}

} // namespace clast::frontend
