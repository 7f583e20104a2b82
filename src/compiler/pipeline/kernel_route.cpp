#include "compiler/emit/kernel/write_kernel.h"
#include "compiler/ir/call_graph.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/transforms/float_order.h"
#include "compiler/lower/transforms/keep_in_loops.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/prepare_program.h"
#include "compiler/lower/transforms/regularize.h"
#include "compiler/lower/transforms/wrap_called_kernels.h"
#include "compiler/pipeline/routes.h"

namespace clast::compiler {

spirv::Words compileForOpenCL(llvm::Module &module, const Options &options, Stages &stages,
                              Diagnostics &diagnostics) {
  using namespace kernel;
  ir::LoopControls loops;
  ir::PointerTypes pointers;
  spirv::Words words;

  stages.run("linkage", [&] { settleLinkage(module, options); });
  stages.run("wrap-kernels", [&] { transforms::wrapCalledKernels(module); });
  stages.run("check-program", [&] { transforms::checkProgram(module, diagnostics); });
  if (options.zeroPrivateVariables)
    stages.run("zero-variables", [&] { transforms::zeroPrivateVariables(module); });
  stages.run("keep-in-loops", [&] { transforms::keepInLoops(module, options); });
  stages.run("inline", [&] { transforms::inlineCalls(module, options, diagnostics); });
  stages.run("optimize", [&] { transforms::optimize(module, options); });
  stages.run("float-order", [&] { transforms::keepFloatOrder(module); });
  stages.run("builtins", [&] { builtins::writeAsSpirvCalls(module, options, diagnostics); });
  stages.run("outline-intrinsics", [&] { outlineIntrinsics(module); });
  stages.run("constant-expressions", [&] { expandConstantExpressions(module); });
  stages.run("memory", [&] { legalizeMemory(module, diagnostics); });
  stages.run("regularize", [&] { transforms::regularize(module, options, diagnostics); });
  stages.run("intrinsics", [&] { builtins::writeIntrinsicsAsSpirvCalls(module); });
  // The passes before may have folded instructions into new ones.
  stages.run("constant-expressions", [&] { expandConstantExpressions(module); });
  stages.run("control-flow", [&] { loops = orderControlFlow(module); });
  stages.run("erase-unused", [&] { ir::eraseUnused(module); });
  stages.run("pointer-types", [&] { pointers = recoverPointerTypes(module); });
  stages.run("pointer-casts", [&] { castPointers(module, pointers); });
  stages.run("write",
             [&] { words = writer::writeKernel(module, pointers, loops, options, diagnostics); });
  return words;
}

} // namespace clast::compiler
