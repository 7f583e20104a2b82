#include "apps/opencl/mirrors.h"

#include <bit>

namespace clast::opencl {
namespace {

runtime::HostBox onHost(const Memory &memory, const runtime::DeviceBox &box) {
  if (const auto *texels = std::get_if<runtime::ImageBox>(&box))
    return {memory.hostPointer + memory.pitches.offsetOf(texels->origin), memory.pitches, true};
  const auto &bytes = std::get<runtime::BufferBox>(box);
  return {memory.hostPointer + (bytes.offset - memory.range.offset), bytes.pitches, true};
}

} // namespace

void Mirrors::read(const Memory &memory, const runtime::DeviceBox &box,
                   const runtime::Extent &extent) {
  if (memory.isMirror)
    before.push_back({box, onHost(memory, box), extent});
}

void Mirrors::overwrite(const Memory &memory, const runtime::DeviceBox &box,
                        const runtime::Extent &extent) {
  if (memory.isMirror)
    after.push_back({box, onHost(memory, box), extent});
}

void Mirrors::reachAnyBuffer(Context &context) {
  std::lock_guard lock(context.mirrorMutex);
  for (const std::weak_ptr<Memory> &passed : context.passedMirrors) {
    const std::shared_ptr<Memory> &buffer = reached.emplace_back(passed.lock());
    // The host may have freed the memory of one that it released, or be writing one that it mapped.
    if (!buffer || buffer->referenceCount() == 0 || buffer->mappingCount() != 0)
      continue;
    read(*buffer, runtime::BufferBox{buffer->range.buffer}, {buffer->size, 1, 1});
    after.push_back(before.back());
  }
}

void Mirrors::exposeAddress(Memory &buffer) {
  if (!buffer.isMirror)
    return;
  std::lock_guard lock(buffer.context->mirrorMutex);
  auto &passed = buffer.context->passedMirrors;
  if (passed.insert(buffer.parent ? buffer.parent : buffer.shared_from_this()).second &&
      std::has_single_bit(passed.size()))
    std::erase_if(passed, std::mem_fn(&std::weak_ptr<Memory>::expired));
}

void Mirrors::pass(Memory &memory, const Argument &parameter) {
  if (!memory.isMirror)
    return;
  if (memory.isBuffer())
    exposeAddress(memory);
  runtime::DeviceBox box = runtime::BufferBox{memory.range.buffer, memory.range.offset};
  runtime::Extent extent{memory.size, 1, 1};
  if (memory.image) {
    box = runtime::ImageBox{memory.image};
    extent = runtime::extentOf(memory.image->description());
  }
  read(memory, box, extent);
  if (parameter.kind == ArgumentKind::SampledImage ||
      parameter.kind == ArgumentKind::UniformTexelBuffer)
    return;
  // Kernels do write what they call input, but an output over the same host memory has the last
  // word.
  bool isInput = memory.flags & CL_MEM_READ_ONLY ||
                 (parameter.info && parameter.info->typeQualifier & CL_KERNEL_ARG_TYPE_CONST);
  after.insert(isInput ? after.begin() : after.end(), before.back());
}

Work Mirrors::around(Work work) && {
  if (before.empty() && after.empty())
    return work;
  return [copies = std::move(*this),
          work = std::move(work)](runtime::Queue &queue) -> runtime::Status {
    for (const Transfer &copy : copies.before)
      CLAST_TRY(queue.write(copy.device, copy.host, copy.extent));
    CLAST_TRY(work(queue));
    for (const Transfer &copy : copies.after)
      CLAST_TRY(queue.read(copy.device, copy.host, copy.extent));
    return {};
  };
}

} // namespace clast::opencl
