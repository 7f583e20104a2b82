#pragma once

#include "runtime/launch.h"

/// Modules do not say what format a storage image has, and some devices must be told. On those the
/// runtime declares the formats of a launch's images, in a pipeline for each combination.
namespace clast::runtime {

/// Adds what that makes possible, for a module that this runtime is to run.
void addDeclaredFormatFeatures(DeviceFeatures &features);

spirv::FormatlessAccess formatlessAccessOf(const Adapter &adapter);

/// Empty on a device that needs none.
spirv::ImageFormats formatsToDeclare(const Launch &launch);

} // namespace clast::runtime
