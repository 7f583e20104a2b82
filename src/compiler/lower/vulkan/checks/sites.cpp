#include "compiler/lower/vulkan/checks/sites.h"

#include "compiler/ir/conventions.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace clast::checks {
namespace {

/// A longer line was not written for people.
constexpr size_t longestLine = 400;

bool renumbersLines(StringRef line) {
  line = line.ltrim();
  if (!line.consume_front("#"))
    return false;
  line = line.ltrim();
  return line.starts_with("line") || (!line.empty() && isDigit(line.front()));
}

} // namespace

StringRef Sites::lineAt(const Instruction &at) {
  const DILocation *place = at.getDebugLoc();
  if (!place || place->getLine() == 0 || !place->getFile())
    return {};
  auto [known, isNew] = lines.try_emplace(place->getFile());
  SmallVector<StringRef, 0> &text = known->second;
  if (isNew) {
    place->getSource().value_or("").split(text, '\n');
    if (any_of(text, renumbersLines))
      text.clear();
  }
  if (place->getLine() > text.size())
    return {};
  const StringRef line = text[place->getLine() - 1].rtrim();
  return line.size() <= longestLine && !line.contains('\0') ? line : StringRef();
}

uint32_t Sites::add(const Instruction &at, CheckSite site) {
  site.location = ir::locationOf(at);
  site.sourceLine = lineAt(at);
  all.push_back(std::move(site));
  return all.size() - 1;
}

} // namespace clast::checks
