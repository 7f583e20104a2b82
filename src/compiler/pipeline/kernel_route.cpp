#include "clast/options.h"
#include "compiler/emit/kernel/write_kernel.h"
#include "compiler/ir/call_graph.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/kernel/kernel.h"
#include "compiler/lower/transforms/dynamic_local_memory.h"
#include "compiler/lower/transforms/float_order.h"
#include "compiler/lower/transforms/keep_in_loops.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/prepare_program.h"
#include "compiler/lower/transforms/regularize.h"
#include "compiler/lower/transforms/shared_restrict.h"
#include "compiler/lower/transforms/wrap_called_kernels.h"
#include "compiler/pipeline/route.h"
#include "compiler/pipeline/routes.h"
#include "compiler/pipeline/verifiers.h"

namespace clast::compiler {

spirv::Words compileForOpenCL(llvm::Module &module, const Options &options, Stages &stages,
                              Diagnostics &diagnostics) {
  using namespace kernel;
  ir::LoopControls loops;
  ir::PointerTypes pointers;
  spirv::Words words;
  Route route(options, stages, diagnostics);

  route.phase("prepare", [&] { verifyPrepared(module, options, diagnostics); });
  route.add("global-annotations", [&] { decorateAnnotatedGlobals(module); });
  route.add("linkage", [&] { settleLinkage(module, options); });
  route.add("wrap-kernels", [&] { transforms::wrapCalledKernels(module); });
  route.add("vector-compute", [&] { decorateVectorCompute(module, options); });
  route.add("dynamic-local-memory",
            [&] { transforms::passDynamicLocalMemory(module, diagnostics); });
  route.add("check-program", [&] { transforms::checkProgram(module, options, diagnostics); });
  route.add("zero-variables", [&] {
    if (options.zeroPrivateVariables)
      transforms::zeroPrivateVariables(module);
  });
  route.add("keep-in-loops", [&] { transforms::keepInLoops(module, options, diagnostics); });

  route.phase("lower", [&] { verifyLoweredForOpenCL(module, diagnostics); });
  route.add("shared-restrict", [&] { transforms::shareRestrictedMemory(module); });
  route.add("inline", [&] { transforms::inlineCalls(module, options, diagnostics); });
  route.add("optimize", [&] { transforms::optimize(module, options); });
  route.add("float-order", [&] { transforms::keepFloatOrder(module); });
  route.add("builtins", [&] { builtins::writeAsSpirvCalls(module, options, diagnostics); });
  route.add("pointer-annotations", [&] { decorateAnnotatedPointers(module); });
  route.add("variable-arrays", [&] { keepStackOfVariableArrays(module); });
  route.add("outline-intrinsics", [&] { outlineIntrinsics(module); });
  route.add("constant-expressions", [&] { expandConstantExpressions(module); });
  route.add("memory", [&] { legalizeMemory(module, diagnostics); });

  route.phase("legalize", [&] { verifyLegalized(module, options, diagnostics); });
  route.add("regularize", [&] { transforms::regularize(module, options, diagnostics); });
  route.add("intrinsics", [&] { builtins::writeIntrinsicsAsSpirvCalls(module); });
  // The passes before may have folded instructions into new ones.
  route.add("constant-expressions", [&] { expandConstantExpressions(module); });

  route.phase("arrange", [&] { verifyBlockOrder(module, diagnostics); });
  route.add("control-flow", [&] { loops = orderControlFlow(module); });
  route.add("erase-unused", [&] { ir::eraseUnused(module); });
  route.add("pointer-types", [&] { pointers = recoverPointerTypes(module); });
  route.add("pointer-casts", Needs{"pointer-types"}, [&] { castPointers(module, pointers); });

  // SPIRV-Tools verifies this one.
  route.phase("emit");
  route.add("write", Needs{"prepare", "lower", "legalize", "arrange"},
            [&] { words = writer::writeKernel(module, pointers, loops, options, diagnostics); });

  route.run();
  return words;
}

} // namespace clast::compiler
