#include "runtime/declared_formats.h"

#include "clast/device.h"

#include <CL/cl.h>

namespace clast::runtime {

void addDeclaredFormatFeatures(DeviceFeatures &features) {
  features.images = features.readWriteImages = true;
}

spirv::FormatlessAccess formatlessAccessOf(const Adapter &adapter) {
  const VkPhysicalDeviceFeatures &has = adapter.vulkanFeatures.core;
  return {.read = has.shaderStorageImageReadWithoutFormat != 0,
          .write = has.shaderStorageImageWriteWithoutFormat != 0};
}

spirv::ImageFormats formatsToDeclare(const Launch &launch) {
  const clast::Kernel &kernel = launch.kernel->reflection();
  const spirv::FormatlessAccess can =
      formatlessAccessOf(launch.kernel->module().device().adapter());
  spirv::ImageFormats formats;
  auto declare = [&](const Argument &argument, DescriptorBinding where, bool asTexelBuffer) {
    const bool isOnlyWritten =
        argument.info && argument.info->accessQualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    if ((can.write && (can.read || isOnlyWritten)) ||
        (argument.kind != ArgumentKind::StorageImage &&
         argument.kind != ArgumentKind::StorageTexelBuffer))
      return;
    const Image &image = *std::get<std::shared_ptr<Image>>(launch.arguments[argument.ordinal]);
    if (auto format = spirvFormat(asTexelBuffer ? image.texelViewFormat() : image.viewFormat()))
      formats[{where.set, where.binding}] = *format;
  };
  for (const Argument &argument : kernel.arguments)
    declare(argument, argument.descriptor, argument.kind == ArgumentKind::StorageTexelBuffer);
  for (const ImplicitArgument &implicit : kernel.implicitArguments)
    if (implicit.property == ArgumentProperty::FlatImageBuffer)
      declare(kernel.arguments[implicit.ordinal], implicit.descriptor, true);
  return formats;
}

} // namespace clast::runtime
