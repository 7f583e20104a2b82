#pragma once

#include "compiler/lower/vulkan/images/image_uses.h"

namespace clast::vulkan {

/// Gives each image function call one image and one sampler that are known at compile time.
///
///   read(%image, select %c, %s, %t)   =>   %c ? read(%image, %s) : read(%image, %t)
///
/// Needs: functions that take images or samplers inlined.
void separateImageChoices(llvm::Module &module, Diagnostics &diagnostics);

/// Replaces the image functions with SPIR-V's image instructions on variables, and resolves each
/// property that they need to a constant, a query of the device or an implicit argument.
///
/// Needs: bindings assigned. Leaves: no use of an image or sampler argument.
void lowerImages(llvm::Module &module, const ImageUses &uses, Interface &interface,
                 const Options &options, Diagnostics &diagnostics);

} // namespace clast::vulkan
