#include "compiler/import/opencl_c/inner_variables.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace clast::frontend {
namespace {

constexpr unsigned complaints[] = {diag::err_opencl_addrspace_scope,
                                   diag::err_opencl_function_variable};

VarDecl *variableAt(clang::SourceLocation place, const Scope &scope) {
  for (Decl *declaration : scope.decls())
    if (declaration->getLocation() == place && isa<VarDecl>(declaration))
      return cast<VarDecl>(declaration);
  return nullptr;
}

/// C++ parses templates and the bodies in a class long after their tokens were seen.
bool isReadInOrder(const Sema &sema) {
  if (sema.inTemplateInstantiation() || sema.CurContext->isDependentContext())
    return false;
  for (const DeclContext *context = sema.CurContext; context; context = context->getLexicalParent())
    if (context->isRecord())
      return false;
  return true;
}

void reportError(Sema &sema, clang::SourceLocation place, llvm::StringRef message) {
  DiagnosticsEngine &engine = sema.getDiagnostics();
  engine.Report(place, engine.getCustomDiagID(DiagnosticsEngine::Error, "%0")) << message;
}

} // namespace

InnerVariables::InnerVariables(Sema &sema, DiagnosticConsumer &consumer)
    : ForwardingDiagnosticConsumer(consumer), sema(sema), consumer(consumer) {
  // A remark does not count as an error, and still arrives under -w.
  for (const unsigned complaint : complaints)
    sema.getDiagnostics().setSeverity(complaint, diag::Severity::Remark, {});
  sema.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
}

InnerVariables::~InnerVariables() {
  sema.getDiagnostics().setClient(&consumer, /*ShouldOwnClient=*/false);
}

void InnerVariables::HandleDiagnostic(DiagnosticsEngine::Level level,
                                      const clang::Diagnostic &diagnostic) {
  if (!llvm::is_contained(complaints, diagnostic.getID()))
    consumer.HandleDiagnostic(level, diagnostic);
  else if (isReadInOrder(sema))
    refused.push_back(diagnostic.getLocation());
  else
    reportError(sema, diagnostic.getLocation(),
                "a variable in this address space cannot be declared in a template or a class");
}

void InnerVariables::beforeToken(const Token &token) {
  for (const clang::SourceLocation place : std::exchange(refused, {}))
    admit(place);
  isInInitializer = token.isOneOf(tok::equal, tok::l_brace);
}

void InnerVariables::admit(clang::SourceLocation place) {
  VarDecl *variable = variableAt(place, *sema.getCurScope());
  if (!variable || variable->getType().getAddressSpace() == LangAS::opencl_global) {
    reportError(sema, place, "a function's variable cannot be declared in this address space");
    return;
  }
  variable->setInvalidDecl(false);
  // Clang skipped these checks, as the variable was invalid then.
  if (!isInInitializer)
    sema.ActOnUninitializedDecl(variable);
}

} // namespace clast::frontend
