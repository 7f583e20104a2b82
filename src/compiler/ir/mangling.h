#pragma once

#include "compiler/ir/conventions.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

/// The Itanium names of OpenCL C's overloaded functions, which hold what IR types leave out.
namespace clast::ir {

/// A parameter's type. For a pointer, the first group of members describes what it points to.
struct MangledType {
  /// `Named` covers images, samplers, events, enumerations and structs. `Pointer` occurs only as
  /// what another pointer points to.
  enum class Kind { Void, Bool, Signed, Unsigned, Float, Named, Pointer };

  Kind kind = Kind::Void;
  /// The width of a number, and the length of a vector of them.
  unsigned bits = 0;
  unsigned lanes = 1;
  /// For `Named`: `ocl_image2d_ro`, `ocl_sampler`, `ocl_event`, `memory_order` and so on.
  std::string name;
  bool isAtomic = false;

  bool isPointer = false;
  unsigned addressSpace = Private;
  bool isConst = false;
  bool isVolatile = false;

  static MangledType integer(unsigned bits, bool isSigned, unsigned lanes = 1) {
    return {isSigned ? Kind::Signed : Kind::Unsigned, bits, lanes};
  }
  static MangledType floating(unsigned bits, unsigned lanes = 1) {
    return {Kind::Float, bits, lanes};
  }
  static MangledType named(llvm::StringRef name) { return {Kind::Named, 0, 1, name.str()}; }
  MangledType pointerIn(unsigned space, bool toConst = false, bool toVolatile = false) const;

  bool isSigned() const { return kind == Kind::Signed; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isImage() const { return name.starts_with("ocl_image"); }
  bool isSampler() const { return name == "ocl_sampler"; }
  bool isEvent() const { return name == "ocl_event"; }
  bool operator==(const MangledType &) const = default;
};

struct MangledName {
  /// A part of the symbol, without namespaces or template arguments.
  llvm::StringRef name;
  llvm::SmallVector<MangledType, 4> parameters;
};

/// The function's name as the source has it: `sin` for `_Z3sinf`. A symbol that is not mangled, or
/// that lies in a namespace, is returned as it is. Much cheaper than `demangle`.
llvm::StringRef baseName(llvm::StringRef symbol);

/// Parses a function's symbol. A reference counts as a pointer, and `...` is dropped. Gives nothing
/// for a symbol that is not mangled or that uses more of C++ than built-ins do.
std::optional<MangledName> demangle(llvm::StringRef symbol);

/// The symbol that Clang gives an overloadable function on the spir targets.
std::string mangle(llvm::StringRef name, llvm::ArrayRef<MangledType> parameters);

} // namespace clast::ir
