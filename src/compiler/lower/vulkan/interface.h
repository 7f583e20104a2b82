#pragma once

#include "clast/reflection.h"
#include "options/forward.h"
#include "support/diagnostics.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>

namespace clast::vulkan {

/// The reflection of a module while the passes fill it in, and the numbers that are still free.
class Interface {
public:
  Reflection reflection;
  /// With device addresses: the push constants that are kept for those of the module's buffers.
  std::optional<uint32_t> constantsAddress;
  std::optional<uint32_t> printfAddress;
  /// The bytes of push constants that all kernels have in common, ahead of their own.
  uint32_t sharedPushConstants = 0;

  void addKernel(Kernel kernel);
  /// The kernel that runs a function: itself, or the one that it was specialized for.
  Kernel &kernelOf(const llvm::Function &function);

  uint32_t newSpecId() { return nextSpecId++; }
  uint32_t newDescriptorSet() { return nextDescriptorSet++; }

  void setDescriptorSet(const Kernel &kernel, uint32_t set) {
    nextBindings[kernel.name] = {set, 0};
  }
  /// The next free binding in the set of a kernel's arguments.
  DescriptorBinding newBinding(const Kernel &kernel);

private:
  /// The work-group size takes 0 to 2.
  uint32_t nextSpecId = 3;
  uint32_t nextDescriptorSet = 0;
  llvm::StringMap<size_t> kernelIndices;
  llvm::StringMap<DescriptorBinding> nextBindings;
};

/// Records that a function is called by one kernel alone, and so may read that kernel's arguments.
void setOwningKernel(llvm::Function &function, const llvm::Function &kernel);

/// Lists the kernels and their arguments, without bindings yet: values as `PodPushConstant`, and
/// device addresses as `PointerPushConstant`.
Interface describeKernels(llvm::Module &module, const Options &options, Diagnostics &diagnostics);

/// Rewrites the use of each by-value argument as reads of its words.
///
///   kernel @k(float %gain)   =>   %gain = bitcast (ArgumentWord 0, 0) to float
///
/// Needs: IR before optimization, which removes the reads that are not needed.
void unpackValueArguments(llvm::Module &module, Interface &interface);

/// An argument of 32 bits or a multiple, from its words.
llvm::Value *emitArgumentValue(llvm::IRBuilderBase &builder, unsigned ordinal, llvm::Type *type);

/// Gives every argument its place, as clspv does.
///
/// Needs: work-item functions lowered; the literal samplers in the reflection.
void assignBindings(llvm::Module &module, Interface &interface, const Options &options,
                    Diagnostics &diagnostics);

/// As the code of `Primitive::RangeValue`, it makes the argument the index of a word.
constexpr uint32_t anyPushConstant = 100;

/// Makes the buffers of constants and of printf reachable by address, where `assignBindings` kept
/// push constants for that.
///
/// Needs: memory lowered.
void addressModuleBuffers(llvm::Module &module, Interface &interface);

/// Turns argument words, argument properties and range values into loads, giving each property
/// that is read a place, and then takes the kernels' parameters away.
///
/// Needs: memory and images lowered.
void lowerInterfaceReads(llvm::Module &module, Interface &interface, const Options &options);

} // namespace clast::vulkan
