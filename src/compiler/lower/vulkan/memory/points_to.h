#pragma once

#include "compiler/ir/conventions.h"
#include "compiler/lower/vulkan/interface.h"
#include "compiler/lower/vulkan/memory/address_format.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace clast::vulkan {

/// Something that a pointer can point into.
struct Object {
  enum class Kind {
    Null,
    /// All memory that has device addresses.
    Device,
    /// Whatever a pointer that was made from an integer may reach in its address space. The
    /// objects that it is known to stand for are listed beside it.
    Unknown,
    BufferArgument,
    LocalArgument,
    /// A global variable, in any address space.
    Variable,
    Alloca,
    PrintfBuffer,
  };

  Kind kind = Kind::Null;
  unsigned addressSpace = ir::Private;
  llvm::Value *value = nullptr;
  /// Its address is compared with another object's, or becomes an integer.
  bool observed = false;
  /// Its address becomes an integer, in a kernel or in a variable's initial value, or is chosen
  /// beside an address.
  bool escapes = false;
  /// It outlives a kernel, so every kernel must give it the same address.
  bool persists = false;
  /// Its address is the host's to tell, and is no tag.
  bool hasLastingAddress = false;
  /// For a variable that is never written: the kernel's parameter whose bytes it has.
  const llvm::Argument *standsFor = nullptr;

  bool hasMemory() const { return kind != Kind::Null && kind != Kind::Unknown; }
};

using ObjectId = unsigned;
constexpr ObjectId nullObject = 0;
constexpr ObjectId deviceObject = 1;

/// In ascending order.
using ObjectSet = llvm::SmallVector<ObjectId, 2>;

struct SpecializedFunction {
  llvm::Function *function = nullptr;
  /// Null if every kernel may call it.
  llvm::Function *kernel = nullptr;
};

/// The objects that each pointer of a module may point into.
struct PointsTo {
  AddressFormat format;
  std::vector<Object> objects;
  llvm::DenseMap<const llvm::Value *, ObjectSet> targets;
  /// Callers come before their callees.
  std::vector<SpecializedFunction> functions;
  /// For each kernel, the objects that it observes and that do not persist.
  llvm::DenseMap<const llvm::Function *, ObjectSet> observedByKernel;

  const ObjectSet &of(const llvm::Value *pointer) const;
  /// Whether the pointer is held as its address, and not as an object and an offset.
  bool isAddress(const llvm::Value *pointer) const;
  /// Whether it may lead to global memory that the kernel was not given.
  bool mayPointAnywhere(const llvm::Value *pointer) const;
  /// Whether two pointers surely point into the same object.
  bool shareObject(const llvm::Value *first, const llvm::Value *second) const;
  /// Whether this subtracts the addresses of two such pointers, so that their base does not matter.
  bool isOffsetDifference(const llvm::User &user) const;
};

/// Copies each function for every kernel and for every combination of objects that it is called
/// with, so that most pointers have one object, and finds the objects of all pointers. A function
/// that needs nothing of its kernel stays shared. A private variable that another function can
/// reach becomes a global one, which is sound because there is no recursion.
///
/// Needs: simple accesses. Later passes must not add or remove pointers until memory is lowered.
PointsTo specializeFunctions(llvm::Module &module, Interface &interface, const Options &options,
                             Diagnostics &diagnostics);

} // namespace clast::vulkan
