#pragma once

#include "options/forward.h"
#include "options/profile.h"
#include "options/workarounds.h"

#include <llvm/IR/DerivedTypes.h>

namespace clast::transforms {

/// The scalar and vector types that the target's SPIR-V has.
class Legality {
public:
  explicit Legality(const Options &options);

  const target::Profile profile;

  bool worksAround(target::WorkaroundId id) const {
    return profile.flavour == target::Flavour::Shader && target::applies(workarounds, id);
  }

  bool hasInteger(unsigned bits) const {
    return bits == 32 || bits == 1 || (bits == 64 && int64) || (bits == 8 && int8) ||
           (bits == 16 && int16);
  }

  /// The width in which an operation on `bits` bits is done in one instruction; 0 if there is none.
  unsigned containerFor(unsigned bits) const {
    return bits <= 32 ? 32 : bits <= 64 && int64 ? 64 : 0;
  }

  bool lacksInteger(const llvm::Type *type) const {
    return type->isIntegerTy() && !hasInteger(type->getIntegerBitWidth());
  }

  bool lacksVector(const llvm::Type *type) const {
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    if (!vector)
      return false;
    unsigned lanes = vector->getNumElements();
    bool hasLength = (lanes >= 2 && (lanes <= 4 || anyLength)) ||
                     (profile.hasLongVectors && (lanes == 8 || lanes == 16));
    const llvm::Type *element = vector->getElementType();
    return !hasLength || lacksInteger(element) || element->isPointerTy();
  }

  /// Whether a scalar, or the lanes of a vector, are integers that SPIR-V can calculate with.
  bool hasArithmetic(const llvm::Type *type) const {
    unsigned bits = type->getScalarSizeInBits();
    return bits != 1 && hasInteger(bits);
  }

private:
  bool int8;
  bool int16;
  bool int64;
  bool anyLength;
  Workarounds workarounds;
};

} // namespace clast::transforms
