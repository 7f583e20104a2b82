#pragma once

#include "compiler/lower/vulkan/images/image_call.h"
#include "compiler/lower/vulkan/interface.h"

#include <llvm/ADT/DenseMap.h>

namespace clast::vulkan {

/// What a kernel does with one image or sampler argument, as far as that decides how it is bound.
struct HandleUse {
  /// For an image that is read or written: the first way that it is.
  std::optional<Texel> texel;
  /// The kernel reads, writes or counts an image's mip levels, so the host binds all of them.
  bool usesLevels = false;
  /// The sampler reads an image that Vulkan samples only at normalized coordinates. The host binds
  /// a normalized twin, and the kernel divides where the sampler itself is not normalized.
  bool needsTwin = false;
};

class ImageUses {
public:
  HandleUse of(const llvm::Value *argument) const { return uses.lookup(argument); }
  /// Whether a sampled read goes through a normalized sampler whatever the kernel was given.
  bool readsThroughTwin(const ImageCall &read) const;
  /// The mask of the sampler that is bound for a read with a literal one.
  uint32_t boundMask(const ImageCall &read) const;

  llvm::DenseMap<const llvm::Value *, HandleUse> uses;
};

/// Analyzes every kernel, with the functions that it calls inlined, and lists the literal samplers
/// in the reflection: those of the sampler map, then the others in order of use.
///
/// Needs: image choices separated.
ImageUses findImageUses(llvm::Module &module, Interface &interface, const Options &options,
                        Diagnostics &diagnostics);

} // namespace clast::vulkan
