#include "compiler/pipeline/failing_kernels.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"

#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace clast::compiler {
namespace {

/// Another kernel may call it.
void makePlainFunction(Function &kernel) {
  kernel.setCallingConv(CallingConv::SPIR_FUNC);
  for (User *user : kernel.users())
    if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == &kernel)
      call->setCallingConv(CallingConv::SPIR_FUNC);
}

std::unique_ptr<Module> copyWithOnly(Module &program, ArrayRef<Function *> kernels) {
  const SmallPtrSet<const Function *, 16> chosen(from_range, kernels);
  const SmallPtrSet<const Function *, 16> called(from_range, ir::calleesFirst(kernels));
  ValueToValueMapTy copies;
  std::unique_ptr<Module> copy = CloneModule(program, copies, [&](const GlobalValue *global) {
    const auto *function = dyn_cast<Function>(global);
    return !function || called.contains(function) || function->hasAddressTaken();
  });
  for (Function *kernel : ir::kernelsOf(program))
    if (!chosen.contains(kernel))
      makePlainFunction(*cast<Function>(copies[kernel]));
  return copy;
}

/// Halving keeps the cost near that of two compiles while few kernels fail.
void searchHalves(Module &program, ArrayRef<Function *> kernels, TryCompile tryCompile,
                  FailingKernels &found) {
  size_t middle = kernels.size() / 2;
  for (ArrayRef<Function *> half : {kernels.take_front(middle), kernels.drop_front(middle)}) {
    std::optional<std::string> error = tryCompile(*copyWithOnly(program, half));
    if (error && half.size() == 1)
      found[half.front()->getName().str()] = *error;
    else if (error)
      searchHalves(program, half, tryCompile, found);
  }
}

} // namespace

FailingKernels findFailingKernels(Module &program, TryCompile tryCompile) {
  std::vector<Function *> kernels = ir::kernelsOf(program);
  FailingKernels found;
  if (kernels.size() > 1)
    searchHalves(program, kernels, tryCompile, found);
  return found.size() == kernels.size() ? FailingKernels() : found;
}

void leaveOutKernels(Module &program, const FailingKernels &kernels) {
  for (const auto &[name, error] : kernels)
    makePlainFunction(*program.getFunction(name));
}

} // namespace clast::compiler
