#pragma once

#include "compiler/ir/variables.h"
#include "compiler/lower/vulkan/memory/tags.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/ADT/MapVector.h>

#include <deque>

namespace clast::vulkan {

/// A storage buffer, which is declared once for each type that it is accessed as.
struct BufferViews {
  std::string name;
  ir::VariableInfo info;
  llvm::SmallMapVector<llvm::Type *, llvm::GlobalVariable *, 2> views;

  llvm::GlobalVariable *viewAs(llvm::Module &module, llvm::Type *element);
};

/// Lets an object in a pool be accessed through any view.
constexpr uint32_t poolAlignment = 16;

/// Where an object's bytes are.
struct Storage {
  spv::StorageClass storageClass = spv::StorageClassPrivate;
  /// For a storage buffer.
  BufferViews *buffer = nullptr;
  /// Where the object starts, if it shares its buffer or variable; a multiple of `poolAlignment`.
  uint32_t start = 0;
  /// For the other classes, which allow only one type: an array of `element`.
  llvm::Value *variable = nullptr;
  llvm::Type *element = nullptr;
  bool hasOneElement = false;
  /// For device addresses.
  ir::DeviceAccess deviceAccess = ir::DeviceAccess::Plain;
  /// Each work-item has a part of the buffer to itself.
  bool isInPrivateBuffer = false;
  /// For an argument in a uniform buffer that may end within a row: the words of that last row.
  struct {
    uint32_t ordinal = 0;
    /// Counted from the start of the buffer, and from that of the argument.
    uint32_t first = 0, firstInArgument = 0;
    uint32_t count = 0;
  } tail;

  bool isReadOnly() const {
    return storageClass == spv::StorageClassUniform || (buffer && buffer->info.nonWritable);
  }
  bool isPrivate() const {
    return storageClass == spv::StorageClassPrivate || storageClass == spv::StorageClassFunction;
  }
};

/// The storage of every object that is accessed.
struct StoragePlan {
  llvm::DenseMap<ObjectId, Storage> storages;
  /// For the kernels whose accesses to device addresses are coherent.
  llvm::DenseMap<const llvm::Function *, ir::DeviceAccess> coherence;
  /// Where each kernel has its large private variables, within a work-item's part of their buffer.
  llvm::DenseMap<std::pair<const llvm::Function *, ObjectId>, uint32_t> privateStarts;
  /// The size of the buffer of program-scope variables.
  uint32_t variableBytes = 0;
  std::deque<BufferViews> buffers;
};

/// Gives every object that is accessed a variable or a binding, chosen by how it is accessed, and
/// adds the module's own buffers and each kernel's use of memory to the reflection.
StoragePlan planStorage(llvm::Module &module, const PointsTo &pointsTo, const Usage &usage,
                        const Tags &tags, Interface &interface, const Options &options,
                        Diagnostics &diagnostics);

} // namespace clast::vulkan
