#include "compiler/import/opencl_c/narrowed_atomics.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Expr.h>

using namespace clang;

namespace clast::frontend {
namespace {

bool isAtomicBuiltin(const Decl *declaration) {
  const auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
  return function && function->isImplicit() && function->getIdentifier() &&
         function->getName().starts_with("atom");
}

void check(const CallExpr &call, ASTContext &context) {
  if (!isAtomicBuiltin(call.getCalleeDecl()) || call.getNumArgs() == 0)
    return;
  const auto pointsToInteger = [&](const Expr *pointer, unsigned bits) {
    const QualType type = pointer->getType()->getPointeeType();
    return !type.isNull() && type->isIntegerType() && context.getTypeSize(type) == bits;
  };
  const Expr *argument = call.getArg(0);
  if (!pointsToInteger(argument, 32) || !pointsToInteger(argument->IgnoreParenImpCasts(), 64))
    return;
  DiagnosticsEngine &engine = context.getDiagnostics();
  const bool hasWideForm = call.getDirectCallee()->getName().starts_with("atom_");
  engine.Report(call.getExprLoc(), engine.getCustomDiagID(DiagnosticsEngine::Error, "%0 %1"))
      << call.getDirectCallee()
      << (hasWideForm ? "on 64 bits needs cl_khr_int64_base_atomics, which the device lacks"
                      : "works on 32 bits; the functions for 64 bits start with 'atom_'");
}

class NarrowedAtomicsCheck : public ASTConsumer, public ASTMutationListener {
public:
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedUsed(const Decl *declaration) override {
    usesAtomics |= isAtomicBuiltin(declaration);
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (!usesAtomics)
      return;
    SmallVector<const Stmt *, 64> pending;
    for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          function && function->doesThisDeclarationHaveABody())
        pending.push_back(function->getBody());
    while (!pending.empty())
      if (const Stmt *statement = pending.pop_back_val()) {
        if (const auto *call = dyn_cast<CallExpr>(statement))
          check(*call, context);
        llvm::append_range(pending, statement->children());
      }
  }

private:
  bool usesAtomics = false;
};

} // namespace

std::unique_ptr<ASTConsumer> makeNarrowedAtomicsCheck() {
  return std::make_unique<NarrowedAtomicsCheck>();
}

} // namespace clast::frontend
