#pragma once

#include "clast/reflection.h"

#include <llvm/IR/Instructions.h>
#include <spirv/unified1/spirv.hpp>

#include <optional>
#include <vector>

namespace clast::vulkan {

/// OpenCL C's `CLK_*` values for samplers.
enum SamplerBits : uint32_t {
  NormalizedCoordinates = 1,
  AddressClamp = 4,
  AddressRepeat = 6,
  AddressMirroredRepeat = 8,
  AddressModeMask = 0xE,
  FilterNearest = 0x10,
  FilterLinear = 0x20,
  /// Clast's own, in `SamplerLinearMask`.
  LinearMipFilter = 0x40,
};

/// OpenCL C's `CLK_*` values for channel orders.
enum ChannelOrder : uint32_t {
  OrderR = 0x10B0,
  OrderA = 0x10B1,
  OrderRG = 0x10B2,
  OrderRA = 0x10B3,
  OrderBGRA = 0x10B6,
  OrderARGB = 0x10B7,
  OrderIntensity = 0x10B8,
  OrderLuminance = 0x10B9,
  OrderDepth = 0x10BD,
  OrderSrgba = 0x10C1,
  OrderSbgra = 0x10C2,
  OrderABGR = 0x10C3,
};

/// What a shader takes an image's channels for. Half goes through float.
enum class Texel { Float, Signed, Unsigned };

/// The parameters of a `target("spirv.Image")` type.
struct ImageShape {
  static std::optional<ImageShape> of(const llvm::Value &value);

  /// The coordinates that address a texel within a layer.
  unsigned axes() const { return dimension == spv::Dim3D ? 3 : dimension == spv::Dim2D ? 2 : 1; }
  bool isStorage() const { return access != spv::AccessQualifierReadOnly; }
  bool canBeFlat() const { return dimension == spv::Dim2D && !arrayed && !multisampled; }

  spv::Dim dimension;
  bool arrayed;
  bool multisampled;
  spv::AccessQualifier access;
};

bool isSampler(const llvm::Value &value);
/// The sum of a literal sampler's `CLK_*` values.
std::optional<uint32_t> literalSamplerMask(const llvm::Value &value);

/// A call of one of OpenCL C's image functions, or of a `clast_*` one.
struct ImageCall {
  enum class Kind { Read, Write, Property, Dimensions };

  llvm::CallInst *call = nullptr;
  Kind kind = Kind::Read;
  Texel texel = Texel::Float;
  ArgumentProperty property = ArgumentProperty::ImageWidth;
  /// A query of a sampler has no image.
  llvm::Value *image = nullptr;
  llvm::Value *sampler = nullptr;
  /// The index of the argument that holds the coordinates. After it come a sample, a level or two
  /// gradients, and the colour to write.
  unsigned coordinateIndex = 0;

  llvm::Value *coordinates() const { return call->getArgOperand(coordinateIndex); }
  llvm::Value *colour() const { return call->getArgOperand(call->arg_size() - 1); }
  llvm::Value *extra(unsigned index) const {
    return call->getArgOperand(coordinateIndex + 1 + index);
  }
  unsigned extraCount() const {
    return call->arg_size() - coordinateIndex - (kind == Kind::Write ? 2 : 1);
  }
};

/// Whether the `clast_*` macros stand for calls of this function.
bool isExtendedQuery(const llvm::Function &function);

/// Nothing for any other instruction, and for a call whose types fit no overload.
std::optional<ImageCall> asImageCall(llvm::Instruction &instruction);

/// In the order of the instructions.
std::vector<ImageCall> imageCallsIn(llvm::Function &function);

/// Whether any function takes an image or a sampler, or makes one.
bool usesImages(const llvm::Module &module);

} // namespace clast::vulkan
