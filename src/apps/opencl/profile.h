#pragma once

#include "runtime/adapter.h"

/// What a device's limits allow the driver to promise.
namespace clast::opencl {

uint32_t maxConstantArguments(const runtime::Adapter &adapter);

/// Whether the device reaches all of the least limits that OpenCL 3.0 sets for its full profile.
bool hasFullProfile(const runtime::Adapter &adapter);
const char *profileName(const runtime::Adapter &adapter);

/// The extensions that the compiler has, but that would fail on most uses within these limits.
std::vector<std::string> extensionsPastLimits(const runtime::Adapter &adapter);

} // namespace clast::opencl
