#pragma once

#include "apps/opencl/platform.h"

/// Vulkan devices share no memory and no semaphores, so the host stands between them, and waits.
namespace clast::opencl {

/// The queue for what other devices need of this one. The application's commands take it last.
runtime::Queue &sideQueue(const Device &device);

/// Copies a box through the host's memory. The write is queued, and may still be under way.
runtime::Status copyBetween(const Device &holder, const runtime::DeviceBox &from,
                            runtime::Queue &queue, const runtime::DeviceBox &to,
                            const runtime::Extent &extent);

/// Work for a queue of `device` that is done by `worker`, once the commands before it have ended.
Work delegate(const Device &device, const Device &worker, Work work);

} // namespace clast::opencl
