#include "compiler/ir/reach.h"

#include "compiler/ir/call_graph.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::ir {

FunctionSet functionsReaching(Module &module, InstructionTest test) {
  FunctionSet found;
  for (Function &function : module)
    if (any_of(instructions(function), test))
      found.insert(&function);
  for (size_t next = 0; next < found.size(); ++next)
    for (User *user : found[next]->users())
      if (auto *call = dyn_cast<CallBase>(user))
        found.insert(call->getFunction());
  return found;
}

std::vector<Function *> functionsRunWith(Module &module, InstructionTest test) {
  return calleesFirst(functionsReaching(module, test).getArrayRef());
}

SetVector<Constant *> constantsOf(Function &kernel) {
  SetVector<Constant *> found;
  auto addOperands = [&](User &user) {
    for (Value *operand : user.operand_values())
      if (isa<GlobalVariable, ConstantExpr, ConstantAggregate>(operand))
        found.insert(cast<Constant>(operand));
  };
  for (Function *function : calleesFirst(&kernel))
    for_each(instructions(function), addOperands);
  for (size_t next = 0; next < found.size(); ++next)
    addOperands(*found[next]);
  return found;
}

} // namespace clast::ir
