#include "compiler/ir/signatures.h"

using namespace llvm;

namespace clast::ir {

Function *moveBody(Function &function, FunctionType *type) {
  Function *result = Function::Create(type, function.getLinkage(), function.getAddressSpace());
  function.getParent()->getFunctionList().insert(function.getIterator(), result);
  result->copyAttributesFrom(&function);
  result->copyMetadata(&function, 0);
  result->takeName(&function);
  result->splice(result->begin(), &function);
  for (auto [before, after] : zip(function.args(), result->args()))
    after.takeName(&before);
  function.replaceAllUsesWith(result);
  return result;
}

} // namespace clast::ir
