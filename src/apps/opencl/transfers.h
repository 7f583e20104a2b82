#pragma once

#include "apps/opencl/memory.h"

/// What the commands on buffers and on images share.
namespace clast::opencl {

Work copyWork(runtime::DeviceBox to, runtime::DeviceBox from, const runtime::Extent &extent);
/// For a pointer of the application's, which may lead to SVM or USM.
Checked<Work> transferWork(const CommandQueue &queue, const Transfer &transfer, bool reads);

/// A read or a write, as `type` says.
Status enqueueTransfer(CommandQueue &queue, cl_command_type type, Memory &memory,
                       const Transfer &transfer, bool blocking, const Events &events);

struct CopySide {
  Memory &memory;
  runtime::DeviceBox box;
};

Status enqueueCopy(CommandQueue &queue, cl_command_type type, const CopySide &from,
                   const CopySide &to, const runtime::Extent &extent, const Events &events);

Status enqueueFill(CommandQueue &queue, cl_command_type type, const CopySide &to,
                   std::vector<uint8_t> pattern, const runtime::Extent &extent,
                   const Events &events);

struct ImageRegion {
  runtime::ImageBox box;
  runtime::Extent extent;
};

/// Checks an origin and a region as the application gives them, for a command of `queue`.
Checked<ImageRegion> regionInImage(const CommandQueue &queue, Memory &image, const size_t *origin,
                                   const size_t *region);

inline std::byte *hostBytes(const void *pointer) {
  return static_cast<std::byte *>(const_cast<void *>(pointer));
}

} // namespace clast::opencl
