#include "compiler/pipeline/routes.h"

#include "clast/options.h"
#include "compiler/emit/writer.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/transforms/float_order.h"
#include "compiler/lower/transforms/keep_in_loops.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/regularize.h"
#include "compiler/lower/transforms/shared_restrict.h"
#include "compiler/lower/transforms/wrap_called_kernels.h"
#include "compiler/lower/vulkan/assertions.h"
#include "compiler/lower/vulkan/check_legal.h"
#include "compiler/lower/vulkan/checks/checks.h"
#include "compiler/lower/vulkan/constructors/constructors.h"
#include "compiler/lower/vulkan/control_flow/endless_waits.h"
#include "compiler/lower/vulkan/control_flow/merged_calls.h"
#include "compiler/lower/vulkan/control_flow/small_switches.h"
#include "compiler/lower/vulkan/control_flow/spin_locks.h"
#include "compiler/lower/vulkan/control_flow/structure.h"
#include "compiler/lower/vulkan/control_flow/value_switches.h"
#include "compiler/lower/vulkan/faults.h"
#include "compiler/lower/vulkan/final_barriers.h"
#include "compiler/lower/vulkan/flat_work_groups.h"
#include "compiler/lower/vulkan/free_grouping.h"
#include "compiler/lower/vulkan/images/images.h"
#include "compiler/lower/vulkan/local_initializers.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "compiler/lower/vulkan/memory/argument_copies.h"
#include "compiler/lower/vulkan/memory/constant_addresses.h"
#include "compiler/lower/vulkan/memory/lower_memory.h"
#include "compiler/lower/vulkan/memory/pointer_origins.h"
#include "compiler/lower/vulkan/memory/read_only_loads.h"
#include "compiler/lower/vulkan/memory/simple_accesses.h"
#include "compiler/lower/vulkan/memory/wide_choices.h"
#include "compiler/lower/vulkan/multiply_adds.h"
#include "compiler/lower/vulkan/prepare.h"
#include "compiler/lower/vulkan/printf.h"
#include "compiler/lower/vulkan/rolled_loops.h"
#include "compiler/lower/vulkan/sequential_atomics.h"
#include "compiler/lower/vulkan/variants.h"
#include "compiler/lower/vulkan/work_items.h"
#include "compiler/lower/vulkan/workarounds/disguise_operands.h"
#include "compiler/lower/vulkan/workarounds/fixed_local_loads.h"
#include "compiler/lower/vulkan/workarounds/float_extremes.h"
#include "compiler/lower/vulkan/workarounds/idle_lanes.h"
#include "compiler/lower/vulkan/workarounds/loop_exits.h"
#include "compiler/lower/vulkan/workarounds/loop_flags.h"
#include "compiler/lower/vulkan/workarounds/looped_arrays.h"
#include "compiler/lower/vulkan/workarounds/private_indices.h"
#include "compiler/lower/vulkan/workarounds/private_memory.h"
#include "compiler/lower/vulkan/workarounds/rewrites.h"
#include "compiler/lower/vulkan/workarounds/subgroup_switches.h"
#include "compiler/pipeline/route.h"
#include "compiler/pipeline/verifiers.h"
#include "options/workarounds.h"
#include "spirv/denormals/emulation.h"
#include "spirv/fences.h"

namespace clast::compiler {

spirv::Words compileForVulkan(llvm::Module &module, const Options &options, Stages &stages,
                              Reflection &reflection, Diagnostics &diagnostics) {
  using namespace vulkan;
  Interface interface;
  checks::Plan checkPlan;
  PointsTo pointsTo;
  ImageUses imageUses;
  ir::Structure structure;
  spirv::Words words;
  Route route(options, stages, diagnostics);

  route.phase("prepare", [&] { verifyPrepared(module, options, diagnostics); });
  route.add("wrap-kernels", [&] { transforms::wrapCalledKernels(module); });
  route.add("assertion-fallback", [&] { dropAssertionFallback(module); });
  route.add("close-program", [&] { closeProgram(module, options, diagnostics); });
  route.add("numbered-instructions",
            [&] { builtins::readNumberedInstructions(module, options, diagnostics); });
  route.add("describe-kernels", [&] { interface = describeKernels(module, options, diagnostics); });
  route.add("unpack-arguments", Needs{"describe-kernels"},
            [&] { unpackValueArguments(module, interface); });

  route.phase("simplify", [&] { verifySimplified(module, diagnostics); });
  route.add("keep-in-loops", [&] { transforms::keepInLoops(module, options, diagnostics); });
  route.add("prepare-matrices", [&] { prepareMatrices(module); });
  route.add("builtins", [&] { builtins::expandCalls(module, options, diagnostics); });
  route.add("constructors", [&] { runConstructors(module, options, diagnostics); });
  route.add("local-initializers", [&] { storeLocalInitializers(module); });
  route.add("shared-restrict", [&] { transforms::shareRestrictedMemory(module); });
  route.add("insert-checks", Needs{"describe-kernels"},
            [&] { checkPlan = checks::insertChecks(module, interface, options); });
  route.add("inline", [&] { transforms::inlineCalls(module, options, diagnostics); });
  route.add("fold-extents", Needs{"describe-kernels"},
            [&] { checks::foldExtents(module, interface, options); });
  route.add("promote-matrices", [&] { promoteMatrices(module, /*isLast=*/false); });
  route.add("work-group-size", Needs{"describe-kernels"},
            [&] { foldRequiredWorkGroupSizes(module, interface); });
  route.add("final-barriers", [&] { eraseFinalBarriers(module); });
  route.add("rolled-loops", [&] { keepLoopsRolled(module); });
  route.add("value-switches", [&] { flattenValueSwitches(module); });
  route.add("variants", Needs{"describe-kernels"},
            [&] { addVariants(module, interface, options); });
  route.add("read-only-loads", [&] { markReadOnlyLoads(module); });
  route.add("optimize", [&] { transforms::optimize(module, options); });
  route.add("matrix-arrays", [&] { promoteMatrices(module, /*isLast=*/true); });
  route.add("spin-locks", [&] { encloseCriticalSections(module); });
  route.add("float-order", [&] { transforms::keepFloatOrder(module); });
  route.add("runaway-loops", [&] { checks::endRunawayLoops(module, options); });
  route.add("endless-waits", [&] { endWaitsAtTraps(module); });
  route.add("assertions", [&] { printFailedAssertions(module, options); });
  route.add("traps", [&] { lowerTraps(module); });
  route.add("printf", [&] { lowerPrintf(module, options, interface.reflection, diagnostics); });
  // This may bring in constant tables, so it comes before memory is analyzed.
  route.add("float-operations",
            [&] { builtins::lowerFloatOperations(module, options, diagnostics); });
  route.add("multiply-adds", [&] { fuseMultiplyAdds(module); });

  route.phase("lower", [&] { verifyLoweredForVulkan(module, diagnostics); });
  route.add("matrices", [&] { lowerMatrices(module, options, diagnostics); });
  route.add("free-grouping", Needs{"describe-kernels"},
            [&] { freeGrouping(module, interface, options); });
  route.add("image-choices", [&] { separateImageChoices(module, diagnostics); });
  route.add("simplify-accesses", [&] { simplifyAccesses(module, diagnostics); });
  route.add("guard-accesses", Needs{"describe-kernels", "simplify-accesses"},
            [&] { checks::guardAccesses(module, interface, options); });
  route.add("frame-kernels", [&] { checks::frameKernels(module, options); });
  route.add("sequential-atomics", [&] { orderAtomicsSequentially(module); });
  route.add("limit-private-memory", [&] { limitPrivateMemory(module, options.workarounds); });
  route.add("specialize", Needs{"describe-kernels", "simplify-accesses"},
            [&] { pointsTo = specializeFunctions(module, interface, options, diagnostics); });
  route.add("idle-lanes", [&] { stopIdleLanes(module, options.workarounds); });
  route.add("work-items", Needs{"specialize"}, [&] { lowerWorkItems(module, interface, options); });
  route.add("flat-work-groups", Needs{"work-items"}, [&] { flattenWorkGroups(module, interface); });
  route.add("image-uses", Needs{"specialize"},
            [&] { imageUses = findImageUses(module, interface, options, diagnostics); });
  route.add("bindings", Needs{"work-items", "image-uses"},
            [&] { assignBindings(module, interface, options, diagnostics); });
  route.add("images", Needs{"bindings"},
            [&] { lowerImages(module, imageUses, interface, options, diagnostics); });
  route.add("check-calls", [&] { checkCallsAreDefined(module, diagnostics); });
  route.add("pointer-origins", Needs{"specialize"},
            [&] { checkPointerOrigins(pointsTo, diagnostics); });
  route.add("argument-copies", Needs{"bindings"}, [&] { dropArgumentCopies(pointsTo, interface); });
  route.add("wide-choices", Needs{"specialize"},
            [&] { outlineWideChoices(pointsTo, options, diagnostics); });
  route.add("memory", Needs{"bindings"},
            [&] { lowerMemory(module, pointsTo, interface, options, diagnostics); });
  route.add("lower-checks", Needs{"insert-checks", "memory"},
            [&] { checks::lowerChecks(module, checkPlan, interface, options); });
  route.add("module-buffers", Needs{"memory"}, [&] { addressModuleBuffers(module, interface); });
  route.add("interface-reads", Needs{"memory"},
            [&] { lowerInterfaceReads(module, interface, options); });
  route.add("clean-up", [&] { transforms::cleanUp(module); });
  route.add("faults", Needs{"memory"}, [&] { lowerFaults(module, interface); });

  route.phase("legalize", [&] { verifyLegalized(module, options, diagnostics); });
  route.add("disguise-zeros", [&] { disguiseZeros(module, options.math, options.workarounds); });
  route.add("float-extremes", [&] { flushFloatExtremes(module, options); });
  route.add("disguise-copies", [&] { disguiseCopies(module, options.workarounds); });
  route.add("regularize", [&] { transforms::regularize(module, options, diagnostics); });
  route.add("constant-addresses", [&] { convertConstantAddresses(module, options.device); });
  route.add("private-indices", [&] { boundPrivateIndices(module, options.workarounds); });
  route.add("fixed-local-loads", [&] { rebaseFixedLocalLoads(module, options.workarounds); });
  route.add("disguise-integers", [&] { disguiseIntegers(module, options.workarounds); });

  route.phase("arrange", [&] { verifyStructured(module, structure, diagnostics); });
  route.add("merge-calls", [&] { mergeCalls(module, options.workarounds); });
  route.add("small-switches", [&] { expandSmallSwitches(module); });
  route.add("subgroup-switches", [&] { branchAroundSubgroups(module, options.workarounds); });
  route.add("structure", [&] { structure = structureControlFlow(module); });
  route.add("loop-flags", Needs{"structure"},
            [&] { widenLoopFlags(module, structure, options.workarounds); });
  route.add("looped-arrays", Needs{"structure"},
            [&] { touchLoopedArrays(module, structure, options.workarounds); });
  route.add("loop-exits", Needs{"structure"},
            [&] { addLoopExits(module, structure, options.workarounds); });
  route.add("clspv-hacks", [&] { applyWorkarounds(module, options.workarounds); });
  route.add("check", [&] { checkLegal(module, options, diagnostics); });

  // SPIRV-Tools verifies this one.
  route.phase("emit");
  route.add("write", Needs{"prepare", "simplify", "lower", "legalize", "arrange"}, [&] {
    words = writer::writeVulkan(module, structure, interface.reflection, options, diagnostics);
    if (!diagnostics.hasErrors() && target::applies(options.workarounds, "drop-fences"))
      words = *spirv::dropFences(words);
    if (!diagnostics.hasErrors() && options.device.int64 &&
        target::applies(options.workarounds, "emulate-double-denormals"))
      words = *spirv::emulateDoubleDenormals(words, options.device.doublePrecision);
  });

  route.run();
  reflection = std::move(interface.reflection);
  return words;
}

} // namespace clast::compiler
