#include "compiler/lower/transforms/regularize.h"

#include "compiler/lower/transforms/regularize/passes.h"

namespace clast::transforms {

void regularize(llvm::Module &module, const Options &options, Diagnostics &diagnostics) {
  checkTypes(module, options, diagnostics);
  if (diagnostics.hasErrors())
    return;
  Legality legality(options);
  expandOperations(module, legality);
  splitVectors(module, legality, diagnostics);
  splitIntegers(module, legality, diagnostics);

  for (llvm::Function &function : llvm::make_early_inc_range(module))
    if (function.isIntrinsic() && function.use_empty())
      function.eraseFromParent();
}

} // namespace clast::transforms
