#pragma once

#include "generator/function_builder.h"

// Memory that the host passes to kernels, of which each work-item owns a slice.

namespace clast::random {

/// What every device promises for the start of a buffer.
constexpr unsigned bufferAlignment = 128;

/// An argument of the workload, which any of its kernels may take.
struct Buffer {
  uint32_t argument;
  Target slice;
  /// The bytes before the first slice.
  unsigned lead = 0;
  /// The same for a buffer and its aliases and sub-buffers, and not 0.
  unsigned allocation = 0;
};

/// How many work-items have a slice in one object of this space.
unsigned ownersOf(const Workload &workload, Space space);
Target sliceTarget(Space space, const Type *element, unsigned count, unsigned baseAlignment);
unsigned sliceLength(Dice &dice, const Type *element);

Buffer newBuffer(Workshop &workshop, Space space, Argument::Kind kind, const Type *element,
                 unsigned count, unsigned lead = 0);
/// A few global buffers. Some come again as aliases or sub-buffers, with the same slices.
std::vector<Buffer> newBuffersWithViews(Workshop &workshop);

/// A kernel that is being made, with the launch that runs it.
struct KernelBuilder : FunctionBuilder {
  KernelBuilder(Workshop &workshop, std::string name)
      : FunctionBuilder(workshop, 0), launch{std::move(name)}, workshop(workshop) {}

  /// Each adds a parameter.
  Variable take(const Type *type, Argument argument);
  SharedMemory take(const Buffer &buffer);

  Launch launch;

private:
  Workshop &workshop;
};

} // namespace clast::random
