#include "compiler/ir/distinct_pointers.h"

#include <llvm/IR/Function.h>

using namespace llvm;

namespace clast::ir {
namespace {

constexpr StringLiteral distinctAttribute = "clast.distinct";

} // namespace

void markDistinct(Argument &parameter) {
  parameter.addAttr(Attribute::get(parameter.getContext(), distinctAttribute));
}

bool isDistinct(const Value &value) {
  const auto *parameter = dyn_cast<Argument>(&value);
  return parameter && (parameter->hasNoAliasAttr() || parameter->hasAttribute(distinctAttribute));
}

} // namespace clast::ir
