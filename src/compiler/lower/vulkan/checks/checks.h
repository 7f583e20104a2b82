#pragma once

#include "compiler/lower/vulkan/interface.h"

/// The passes of checked mode, in their order. None changes a module that has no checks.
namespace clast::checks {

/// What `insertChecks` leaves for the others.
struct Plan {
  std::vector<CheckSite> sites;
  /// For each kernel's name: its `local` variables, as indices of the checked variables.
  llvm::StringMap<std::vector<uint32_t>> localVariables;
};

/// Marks all that could be a bug, before an optimizer removes, moves or merges any of it. An access
/// to a buffer or to local memory stays as it is beside its mark, so that it is optimized as ever.
/// One that an optimizer could prove wrong, as to a private array, is made conditional at once.
///
///   store %v, global %p    =>   Access(site, %p); store %v, %p
///   store %v, private %p   =>   if (%p fits its object) store %v, %p; else Note(site, ...)
///
/// Needs: built-ins expanded, and nothing optimized.
Plan insertChecks(llvm::Module &module, vulkan::Interface &interface, const Options &options);

/// Answers the questions about pointers whose objects inlining has shown, and promotes the
/// variables that only those questions kept in memory.
void foldExtents(llvm::Module &module, vulkan::Interface &interface, const Options &options);

/// A read that is left out gives zero, which a loop may wait on for ever. So a work-item that has
/// found a bug gets only so many more rounds of the loops that have no known end, and then traps.
///
/// Needs: critical sections enclosed in their loops; `endWaitsAtTraps` to come.
void endRunawayLoops(llvm::Module &module, const Options &options);

/// Turns the marks of accesses into tests, and leaves out each access that does not fit its object.
/// The notes of a block share one branch, which is seldom taken.
///
///   Access(site, %p); %v = load %p   =>   %v = %fits ? load %p : 0; if (!%fits) Note(site, ...)
///
/// Needs: simple accesses. Leaves: `Lookup` as the only question about a pointer.
void guardAccesses(llvm::Module &module, vulkan::Interface &interface, const Options &options);

/// Makes all of a kernel's barriers one, which every work-item reaches whatever its path: there the
/// group finds out whether all came from the same place. Each kernel also gets its first and last
/// steps.
///
///   a(); barrier(); b();   =>   for (at = 1;;) {
///                                 switch (at) { case 1: a(); at = 2; break; case 2: b(); at = 0; }
///                                 barrier();
///                                 if (Vote(at) != Agreed || at == 0) break;
///                               }
///
/// Needs: traps lowered; accesses guarded.
void frameKernels(llvm::Module &module, const Options &options);

/// Turns the remaining steps into code, and describes each kernel's checks in the reflection.
///
/// Needs: memory lowered, and the reads of the interface not yet.
void lowerChecks(llvm::Module &module, const Plan &plan, vulkan::Interface &interface,
                 const Options &options);

} // namespace clast::checks
