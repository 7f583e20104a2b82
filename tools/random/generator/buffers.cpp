#include "generator/buffers.h"

#include <numeric>

namespace clast::random {
namespace {

/// No known device asks more of a sub-buffer's origin.
constexpr unsigned originAlignment = 512;

/// The same memory once more, perhaps as another type.
Buffer newView(Workshop &workshop, const Buffer &original, bool isSubBuffer) {
  std::vector<Argument> &arguments = workshop.program.workload.arguments;
  Buffer view = original;
  view.argument = arguments.size();
  Argument argument = {.kind = Argument::Kind::Alias, .original = original.argument};
  if (isSubBuffer) {
    argument.kind = Argument::Kind::SubBuffer;
    argument.origin = original.lead - originAlignment * workshop.dice.among({0U, 0U, 1U});
    argument.size = arguments[original.argument].bytes.size() - argument.origin;
    view.lead -= argument.origin;
  }
  arguments.push_back(argument);
  const Target &slice = original.slice;
  if (const Type *other = workshop.palette.number();
      workshop.palette.hasPunning && other->size <= slice.alignment)
    view.slice = sliceTarget(Space::Global, other, slice.count * slice.pointee->size / other->size,
                             bufferAlignment);
  return view;
}

} // namespace

unsigned ownersOf(const Workload &workload, Space space) {
  return workload.groupSize * (space == Space::Local ? 1 : workload.groupCount);
}

Target sliceTarget(Space space, const Type *element, unsigned count, unsigned baseAlignment) {
  unsigned alignment = std::gcd(baseAlignment, element->size * count);
  return {space, element, count,
          element->holdsPointers ? element->alignment : std::max(alignment, element->alignment)};
}

unsigned sliceLength(Dice &dice, const Type *element) {
  return dice.between(1, element->size <= 2 ? 12 : element->size <= 16 ? 4 : 2);
}

Buffer newBuffer(Workshop &workshop, Space space, Argument::Kind kind, const Type *element,
                 unsigned count, unsigned lead) {
  Workload &workload = workshop.program.workload;
  uint32_t index = workload.arguments.size();
  workload.arguments.push_back(
      {kind, workshop.palette.bytes(lead + element->size * count * ownersOf(workload, space))});
  return {index, sliceTarget(space, element, count, space == Space::Global ? bufferAlignment : 1),
          lead, index + 1};
}

std::vector<Buffer> newBuffersWithViews(Workshop &workshop) {
  Dice &dice = workshop.dice;
  std::vector<Buffer> buffers;
  for (unsigned count = dice.between(1, 3); count > 0; --count) {
    const Type *element = workshop.palette.plainElement(2);
    unsigned subBuffers = dice.percent(15) ? dice.between(1, 2) : 0;
    unsigned lead = subBuffers ? originAlignment * dice.between(1, 2) : 0;
    Buffer buffer = newBuffer(workshop, Space::Global, Argument::Kind::Buffer, element,
                              sliceLength(dice, element), lead);
    buffers.push_back(buffer);
    for (; subBuffers > 0; --subBuffers)
      buffers.push_back(newView(workshop, buffer, true));
    if (dice.percent(15))
      buffers.push_back(newView(workshop, buffer, false));
  }
  return buffers;
}

Variable KernelBuilder::take(const Type *type, Argument argument) {
  std::vector<Argument> &arguments = workshop.program.workload.arguments;
  launch.arguments.push_back(arguments.size());
  arguments.push_back(std::move(argument));
  return addParameter(type);
}

SharedMemory KernelBuilder::take(const Buffer &buffer) {
  launch.arguments.push_back(buffer.argument);
  const Type *base = workshop.baseType(buffer.slice);
  if (buffer.lead == 0)
    return {load(placeOf(addParameter(base))), buffer.slice, buffer.allocation};
  // With a type of its own, the reducer cannot put the parameter in the place of the base.
  Target start = buffer.slice;
  start.alignment = originAlignment;
  Expression parameter = load(placeOf(addParameter(workshop.baseType(start))));
  return {skipBytes(base, parameter, buffer.lead), buffer.slice, buffer.allocation};
}

} // namespace clast::random
