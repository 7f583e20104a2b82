#pragma once

/// For a header that only passes options on. The definitions are in `clast/options.h` and
/// `clast/device.h`, and a change to those recompiles each file that includes them.
namespace clast {

enum class OutputFormat;
enum class Standard;
enum class Target;
struct DeviceFeatures;
struct FloatFeatures;
struct InterfaceOptions;
struct MathOptions;
struct Options;
struct SpirvOptions;

} // namespace clast
