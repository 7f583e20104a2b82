#include "compiler/lower/transforms/wrap_called_kernels.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/calls.h"

#include <llvm/IR/IRBuilder.h>

using namespace llvm;

namespace clast::transforms {
namespace {

void wrap(Function &body) {
  Function *kernel = Function::Create(body.getFunctionType(), body.getLinkage());
  body.getParent()->getFunctionList().insert(body.getIterator(), kernel);
  kernel->copyAttributesFrom(&body);
  kernel->takeName(&body);
  DISubprogram *subprogram = body.getSubprogram();
  body.setSubprogram(nullptr);
  kernel->copyMetadata(&body, 0);
  body.clearMetadata();
  body.setSubprogram(subprogram);
  // Execution modes and the like name the kernel in the module's metadata.
  if (body.isUsedByMetadata())
    ValueAsMetadata::handleRAUW(&body, kernel);

  body.setName(kernel->getName() + ".body");
  body.setLinkage(GlobalValue::InternalLinkage);
  body.setCallingConv(CallingConv::SPIR_FUNC);
  for (User *user : body.users())
    if (auto *call = dyn_cast<CallBase>(user))
      call->setCallingConv(CallingConv::SPIR_FUNC);

  IRBuilder<> builder(BasicBlock::Create(body.getContext(), "", kernel));
  SmallVector<Value *> arguments(make_pointer_range(kernel->args()));
  for (Argument &argument : kernel->args())
    argument.setName(body.getArg(argument.getArgNo())->getName());
  CallInst *call = builder.CreateCall(&body, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  call->setAttributes(body.getAttributes().removeFnAttributes(body.getContext()));
  builder.CreateRetVoid();
}

} // namespace

void wrapCalledKernels(Module &module) {
  for (Function *kernel : ir::kernelsOf(module))
    if (!ir::callsTo(*kernel).empty())
      wrap(*kernel);
}

} // namespace clast::transforms
