#include "compiler/import/opencl_c/else_if_chains.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace clast::frontend {

void ElseIfChains::beforeToken(const Token &token) {
  constexpr unsigned manyScopes = 256;
  const bool startsCondition = token.is(tok::l_paren) &&
                               previous == std::array{tok::kw_else, tok::kw_if} &&
                               !compiler.getLangOpts().CPlusPlus;
  previous = {previous.back(), token.getKind()};
  const Scope *scope = startsCondition ? compiler.getSema().getCurScope() : nullptr;
  if (const bool isDeep = scope && scope->getDepth() > manyScopes; isDeep != claimsC89) {
    claimsC89 = isDeep;
    compiler.getLangOpts().C99 = !isDeep;
  }
}

} // namespace clast::frontend
