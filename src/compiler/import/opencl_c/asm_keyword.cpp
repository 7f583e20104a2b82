#include "compiler/import/opencl_c/asm_keyword.h"

#include <clang/Lex/Preprocessor.h>

using namespace clang;

namespace clast::frontend {

void recognizeAsmKeyword(Token &token, const Preprocessor &preprocessor) {
  if (token.isNot(tok::identifier) || !token.getIdentifierInfo()->isStr("asm"))
    return;
  const SourceManager &sources = preprocessor.getSourceManager();
  auto after = [&](const Token &earlier) {
    return Lexer::findNextToken(sources.getSpellingLoc(earlier.getLocation()), sources,
                                preprocessor.getLangOpts())
        .value_or(token);
  };
  const Token next = after(token);
  const bool isQualifier =
      next.is(tok::raw_identifier) && next.getRawIdentifier().trim('_') == "volatile";
  if (isQualifier || (next.is(tok::l_paren) && after(next).is(tok::string_literal)))
    token.setKind(tok::kw_asm);
}

} // namespace clast::frontend
