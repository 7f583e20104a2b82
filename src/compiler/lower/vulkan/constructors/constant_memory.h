#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalVariable.h>

#include <map>
#include <optional>
#include <vector>

namespace clast::vulkan {

/// The contents of variables while code runs at compile time. Pointers and values are constants.
/// An access outside a variable, or to a part of a stored address, fails.
class ConstantMemory {
public:
  explicit ConstantMemory(const llvm::DataLayout &layout) : layout(layout) {}

  llvm::Constant *load(llvm::Constant *pointer, llvm::Type *type);
  bool store(llvm::Constant *pointer, llvm::Constant *value);
  bool copy(llvm::Constant *to, llvm::Constant *from, uint64_t size);
  bool fill(llvm::Constant *pointer, uint8_t byte, uint64_t size);

  /// Makes what was stored in each variable its initial value.
  void commit();

private:
  struct Object {
    std::vector<uint8_t> bytes;
    /// The values, by offset, whose bits are not known before memory is laid out.
    std::map<uint64_t, llvm::Constant *> addresses;
    bool changed = false;
  };
  struct Place {
    Object *object;
    uint64_t offset;

    Place operator+(uint64_t step) const { return {object, offset + step}; }
  };

  std::optional<Place> find(llvm::Constant *pointer, uint64_t size);
  uint64_t sizeOf(llvm::Type *type) const { return layout.getTypeStoreSize(type); }
  uint64_t offsetOf(llvm::Type *aggregate, unsigned index) const;
  /// The stored addresses that overlap a range of bytes.
  auto addressesIn(Place place, uint64_t size) const;
  void overwrite(Place place, uint64_t size);
  llvm::Constant *read(Place place, llvm::Type *type);
  void write(Place place, llvm::Constant *value);

  const llvm::DataLayout &layout;
  llvm::MapVector<llvm::GlobalVariable *, std::unique_ptr<Object>> objects;
};

} // namespace clast::vulkan
