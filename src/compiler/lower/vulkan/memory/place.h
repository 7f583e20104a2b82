#pragma once

#include "compiler/lower/vulkan/memory/storage.h"

namespace clast::vulkan {

/// A position in one object, and the means to read and write values of any simple type there: an
/// access that is wider than the memory's element is split, and a narrower one shifts and masks.
class Place {
public:
  /// `offset` counts units of 2 to the power `unit` bytes.
  Place(llvm::IRBuilderBase &builder, const DeviceFeatures &device, const Storage &storage,
        llvm::Value *offset, unsigned unit, llvm::Align alignment, bool isVolatile)
      : builder(builder), device(device), storage(storage), offset(offset), unit(unit),
        alignment(alignment), isVolatile(isVolatile) {}

  llvm::Value *load(llvm::Type *type);
  void store(llvm::Value *value);
  /// The address and the type of the element at which an aligned value of this type starts.
  std::pair<llvm::Value *, llvm::Type *> firstElement(llvm::Type *type);

  /// Does here what an atomic instruction does, and returns its result. It may end the builder's
  /// block with a loop, and leave the builder in a new one.
  llvm::Value *update(llvm::Instruction &atomic);

private:
  /// An element, and the bit within it at which a value starts.
  struct Slot {
    llvm::Value *index;
    llvm::Value *shift;
  };

  llvm::Type *elementFor(llvm::Type *type) const;
  /// The type of the pieces in which a value of `type` is moved through such elements.
  llvm::Type *pieceFor(llvm::Type *type, llvm::Type *element) const;
  Slot locate(llvm::Type *element, uint64_t byte);
  llvm::Value *pointerTo(llvm::Type *element, llvm::Value *index);
  llvm::Value *loadElement(llvm::Type *element, llvm::Value *index);
  void storeElement(llvm::Value *value, llvm::Value *index);
  void storeWithin(llvm::Type *element, const Slot &slot, llvm::Value *piece);

  llvm::Value *extractBits(llvm::Value *word, llvm::Value *shift, llvm::Type *type);
  llvm::Value *positionBits(llvm::Value *value, llvm::Value *shift, llvm::Type *wordType);
  llvm::Value *insertBits(llvm::Value *word, llvm::Value *shift, llvm::Value *value);
  llvm::Value *maskWithout(llvm::Type *type, llvm::Value *shift, llvm::Type *wordType);

  llvm::Value *updatePrivate(llvm::Instruction &atomic);
  llvm::Value *updateByExchange(llvm::Instruction &atomic, llvm::Type *element, const Slot &slot);

  llvm::IRBuilderBase &builder;
  const DeviceFeatures &device;
  Storage storage;
  llvm::Value *offset;
  unsigned unit;
  llvm::Align alignment;
  bool isVolatile;
};

} // namespace clast::vulkan
