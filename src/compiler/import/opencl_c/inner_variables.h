#pragma once

#include <clang/Basic/Diagnostic.h>

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace clast::frontend {

/// While it exists, `local` and `constant` variables may be declared in any scope of any function.
/// OpenCL C allows them only in a kernel's outermost scope, but vendors' compilers do not insist.
///
/// Clang has no switch for that. Its complaint is intercepted, and the variable is made valid again
/// before the parser goes on to its initializer or its uses.
class InnerVariables : public clang::ForwardingDiagnosticConsumer {
public:
  InnerVariables(clang::Sema &sema, clang::DiagnosticConsumer &consumer);
  InnerVariables(const InnerVariables &) = delete;
  InnerVariables &operator=(const InnerVariables &) = delete;
  ~InnerVariables() override;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  /// Must be called for each token that the parser gets.
  void beforeToken(const clang::Token &token);

private:
  void admit(clang::SourceLocation place);

  clang::Sema &sema;
  clang::DiagnosticConsumer &consumer;
  /// Where the variables that Clang has just refused are declared.
  std::vector<clang::SourceLocation> refused;
  bool isInInitializer = false;
};

} // namespace clast::frontend
