#include "apps/opencl/memory_uses.h"

#include "apps/opencl/between_devices.h"
#include "runtime/device_copy.h"
#include "runtime/dispatch.h"

#include <bit>

namespace clast::opencl {
namespace {

/// A mirror's storage starts where its root does.
runtime::HostBox onHost(Memory &memory, const runtime::DeviceBox &box) {
  if (const auto *texels = std::get_if<runtime::ImageBox>(&box))
    return {memory.hostPointer + memory.pitches.offsetOf(texels->origin), memory.pitches, true};
  const auto &bytes = std::get<runtime::BufferBox>(box);
  return {memory.root().hostPointer + bytes.offset, bytes.pitches, true};
}

Transfer wholeOf(const Memory &memory, const Storage &storage) {
  if (storage.image)
    return {runtime::ImageBox{storage.image}, {}, runtime::extentOf(memory.description)};
  return {runtime::BufferBox{storage.range.buffer, storage.range.offset}, {}, {memory.size, 1, 1}};
}

} // namespace

void MemoryUses::migrate(Memory &memory, const runtime::DeviceBox &box,
                         const runtime::Extent &extent, bool reads, bool writes) {
  objects.push_back(memory.shared_from_this());
  Memory &root = memory.root();
  if (!root.residence || extent[0] == 0)
    return;
  if (!root.isBuffer()) {
    migrations.push_back({&root, 0, root.size, true, writes});
    return;
  }
  const auto bytes = std::get<runtime::BufferBox>(runtime::resolve(box));
  const uint64_t span = bytes.pitches.span(extent);
  // The bytes between rows count as written too, so they have to be there.
  const bool hasGaps = span != extent[0] * extent[1] * extent[2];
  migrations.push_back({&root, bytes.offset, bytes.offset + span, reads || hasGaps, writes});
}

void MemoryUses::read(Memory &memory, const runtime::DeviceBox &box,
                      const runtime::Extent &extent) {
  migrate(memory, box, extent, true, false);
  if (memory.isMirror)
    before.push_back({box, onHost(memory, box), extent});
}

void MemoryUses::overwrite(Memory &memory, const runtime::DeviceBox &box,
                           const runtime::Extent &extent) {
  migrate(memory, box, extent, false, true);
  if (memory.isMirror)
    after.push_back({box, onHost(memory, box), extent});
}

Status MemoryUses::fetch(Memory &memory) {
  CLAST_TRY_ASSIGN(const Storage *storage, memory.storageOn(device));
  const Transfer whole = wholeOf(memory, *storage);
  migrate(memory, whole.device, whole.extent, true, false);
  return {};
}

void MemoryUses::reachAnyBuffer(Context &context) {
  std::lock_guard lock(context.passedMutex);
  for (const std::weak_ptr<Memory> &passed : context.passedBuffers) {
    const std::shared_ptr<Memory> buffer = passed.lock();
    // The last reference must not end under the lock.
    objects.push_back(buffer);
    // A sub-buffer stands in for a parent that the application has released.
    if (!buffer || (buffer->parent && (buffer->parent->referenceCount() != 0 || !buffer->isMirror)))
      continue;
    // The host may have freed the memory of one that it released, or be writing one that it mapped.
    if (buffer->isMirror && (buffer->referenceCount() == 0 || buffer->mappingCount() != 0))
      continue;
    // Without storage here, it has no address that the kernel could follow.
    const Storage *storage = buffer->findStorage(device);
    if (!storage)
      continue;
    const Transfer whole = wholeOf(*buffer, *storage);
    read(*buffer, whole.device, whole.extent);
    overwrite(*buffer, whole.device, whole.extent);
  }
}

void MemoryUses::exposeAddress(Memory &buffer) {
  if (!buffer.isMirror && !buffer.root().residence)
    return;
  std::lock_guard lock(buffer.context->passedMutex);
  auto &passed = buffer.context->passedBuffers;
  for (Memory *one : {&buffer, &buffer.root()})
    if (passed.insert(one->weak_from_this()).second && std::has_single_bit(passed.size()))
      std::erase_if(passed, std::mem_fn(&std::weak_ptr<Memory>::expired));
}

void MemoryUses::pass(Memory &memory, const Storage &storage, const Argument &parameter) {
  if (!memory.isMirror && !memory.root().residence) {
    objects.push_back(memory.shared_from_this());
    return;
  }
  if (memory.isBuffer())
    exposeAddress(memory);
  const Transfer whole = wholeOf(memory, storage);
  read(memory, whole.device, whole.extent);
  if (parameter.kind == ArgumentKind::SampledImage ||
      parameter.kind == ArgumentKind::UniformTexelBuffer)
    return;
  if (!memory.isMirror) {
    if (!memory.isBuffer() || runtime::mayWrite(parameter, memory.asArgument(storage, 0)))
      overwrite(memory, whole.device, whole.extent);
    return;
  }
  // Kernels do write what they call input, but an output over the same host memory has the last
  // word.
  bool isInput = memory.flags & CL_MEM_READ_ONLY ||
                 (parameter.info && parameter.info->typeQualifier & CL_KERNEL_ARG_TYPE_CONST);
  after.insert(isInput ? after.begin() : after.end(), before.back());
}

runtime::Status MemoryUses::fetchMissing(const Migration &use, runtime::Queue &queue) const {
  Memory &root = *use.root;
  const Storage &to = *root.findStorage(device);
  for (const Residence::Part &part : root.residence->missingOn(device, use.begin, use.end)) {
    const Storage &from = *root.findStorage(*part.holder);
    if (root.isBuffer())
      CLAST_TRY(copyBetween(*part.holder, runtime::BufferBox{from.range.buffer, part.begin}, queue,
                            runtime::BufferBox{to.range.buffer, part.begin},
                            {part.end - part.begin, 1, 1}));
    for (uint32_t level = 0; !root.isBuffer() && level < root.description.mipLevels; ++level)
      CLAST_TRY(copyBetween(*part.holder, runtime::ImageBox{from.image, {}, level}, queue,
                            runtime::ImageBox{to.image, {}, level},
                            runtime::extentOf(root.description, level)));
    root.residence->noteCopied(device, part);
  }
  return {};
}

runtime::Status MemoryUses::perform(const Work &work, runtime::Queue &queue) const {
  for (const Migration &use : migrations)
    if (use.reads)
      CLAST_TRY(fetchMissing(use, queue));
  for (const Transfer &copy : before)
    CLAST_TRY(queue.write(copy.device, copy.host, copy.extent));
  if (work)
    CLAST_TRY(work(queue));
  for (const Migration &use : migrations)
    if (use.writes)
      use.root->residence->noteWritten(device, use.begin, use.end);
  for (const Transfer &copy : after)
    CLAST_TRY(queue.read(copy.device, copy.host, copy.extent));
  return {};
}

CommandRequest MemoryUses::request(cl_command_type type, Work work) && {
  CommandRequest request{type, std::move(work), std::move(objects)};
  request.staysOnDevice = migrations.empty() && before.empty() && after.empty();
  if (!request.staysOnDevice)
    request.work = [uses = std::move(*this), inner = std::move(request.work)](
                       runtime::Queue &queue) { return uses.perform(inner, queue); };
  return request;
}

} // namespace clast::opencl
