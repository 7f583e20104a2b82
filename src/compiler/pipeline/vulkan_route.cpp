#include "compiler/pipeline/routes.h"

#include "compiler/emit/writer.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/transforms/float_order.h"
#include "compiler/lower/transforms/keep_in_loops.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/regularize.h"
#include "compiler/lower/transforms/wrap_called_kernels.h"
#include "compiler/lower/vulkan/check_legal.h"
#include "compiler/lower/vulkan/constructors/constructors.h"
#include "compiler/lower/vulkan/control_flow/spin_locks.h"
#include "compiler/lower/vulkan/control_flow/structure.h"
#include "compiler/lower/vulkan/faults.h"
#include "compiler/lower/vulkan/flat_work_groups.h"
#include "compiler/lower/vulkan/images/images.h"
#include "compiler/lower/vulkan/local_initializers.h"
#include "compiler/lower/vulkan/memory/constant_addresses.h"
#include "compiler/lower/vulkan/memory/lower_memory.h"
#include "compiler/lower/vulkan/memory/simple_accesses.h"
#include "compiler/lower/vulkan/multiply_adds.h"
#include "compiler/lower/vulkan/prepare.h"
#include "compiler/lower/vulkan/printf.h"
#include "compiler/lower/vulkan/sequential_atomics.h"
#include "compiler/lower/vulkan/work_items.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "compiler/lower/vulkan/workarounds/idle_lanes.h"
#include "compiler/lower/vulkan/workarounds/loop_flags.h"
#include "compiler/lower/vulkan/workarounds/loop_values.h"
#include "compiler/lower/vulkan/workarounds/private_indices.h"
#include "compiler/lower/vulkan/workarounds/rewrites.h"
#include "options/workarounds.h"
#include "spirv/fences.h"

namespace clast::compiler {

spirv::Words compileForVulkan(llvm::Module &module, const Options &options, Stages &stages,
                              Reflection &reflection, Diagnostics &diagnostics) {
  using namespace vulkan;
  Interface interface;
  PointsTo pointsTo;
  ImageUses imageUses;
  ir::Structure structure;
  spirv::Words words;

  stages.run("wrap-kernels", [&] { transforms::wrapCalledKernels(module); });
  stages.run("close-program", [&] { closeProgram(module, options, diagnostics); });
  stages.run("describe-kernels",
             [&] { interface = describeKernels(module, options, diagnostics); });
  stages.run("unpack-arguments", [&] { unpackValueArguments(module, interface); });
  stages.run("keep-in-loops", [&] { transforms::keepInLoops(module, options); });
  stages.run("builtins", [&] { builtins::expandCalls(module, options, diagnostics); });
  stages.run("constructors", [&] { runConstructors(module, options, diagnostics); });
  stages.run("local-initializers", [&] { storeLocalInitializers(module); });
  stages.run("inline", [&] { transforms::inlineCalls(module, options, diagnostics); });
  stages.run("work-group-size", [&] { foldRequiredWorkGroupSizes(module, interface); });
  stages.run("optimize", [&] { transforms::optimize(module, options); });
  stages.run("spin-locks", [&] { encloseCriticalSections(module); });
  stages.run("float-order", [&] { transforms::keepFloatOrder(module); });
  stages.run("traps", [&] { lowerTraps(module); });
  stages.run("printf", [&] { lowerPrintf(module, options, interface.reflection, diagnostics); });
  // This may bring in constant tables, so it comes before memory is analyzed.
  stages.run("float-operations",
             [&] { builtins::lowerFloatOperations(module, options, diagnostics); });
  stages.run("multiply-adds", [&] { fuseMultiplyAdds(module); });
  stages.run("image-choices", [&] { separateImageChoices(module, diagnostics); });
  stages.run("simplify-accesses", [&] { simplifyAccesses(module, diagnostics); });
  stages.run("sequential-atomics", [&] { orderAtomicsSequentially(module); });
  stages.run("specialize",
             [&] { pointsTo = specializeFunctions(module, interface, options, diagnostics); });
  stages.run("idle-lanes", [&] { stopIdleLanes(module, options.workarounds); });
  stages.run("work-items", [&] { lowerWorkItems(module, interface, options); });
  stages.run("flat-work-groups", [&] { flattenWorkGroups(module, interface); });
  stages.run("image-uses",
             [&] { imageUses = findImageUses(module, interface, options, diagnostics); });
  stages.run("bindings", [&] { assignBindings(module, interface, options, diagnostics); });
  stages.run("images", [&] { lowerImages(module, imageUses, interface, options, diagnostics); });
  stages.run("check-calls", [&] { checkCallsAreDefined(module, diagnostics); });
  stages.run("memory", [&] { lowerMemory(module, pointsTo, interface, options, diagnostics); });
  stages.run("module-buffers", [&] { addressModuleBuffers(module, interface); });
  stages.run("interface-reads", [&] { lowerInterfaceReads(module, interface, options); });
  stages.run("clean-up", [&] { transforms::cleanUp(module); });
  stages.run("faults", [&] { lowerFaults(module, interface); });
  stages.run("disguise-zeros", [&] { disguiseZeros(module, options.math, options.workarounds); });
  stages.run("disguise-copies", [&] { disguiseCopies(module, options.workarounds); });
  stages.run("regularize", [&] { transforms::regularize(module, options, diagnostics); });
  stages.run("constant-addresses", [&] { convertConstantAddresses(module); });
  stages.run("private-indices", [&] { boundPrivateIndices(module, options.workarounds); });
  stages.run("disguise-integers", [&] { disguiseIntegers(module, options.workarounds); });
  stages.run("structure", [&] { structure = structureControlFlow(module); });
  stages.run("loop-flags", [&] { widenLoopFlags(module, structure, options.workarounds); });
  stages.run("loop-values", [&] { keepLoopValues(module, structure, options.workarounds); });
  stages.run("workarounds", [&] { applyWorkarounds(module, options.workarounds); });
  stages.run("check", [&] { checkLegal(module, options, diagnostics); });
  stages.run("write", [&] {
    words = writer::writeVulkan(module, structure, interface.reflection, options, diagnostics);
    if (!diagnostics.hasErrors() && target::applies(options.workarounds, "drop-fences"))
      words = *spirv::dropFences(words);
  });

  reflection = std::move(interface.reflection);
  return words;
}

} // namespace clast::compiler
