#pragma once

#include "compiler/ir/grammar.h"
#include "spirv/parser.h"

#include <map>
#include <optional>
#include <stdexcept>
#include <unordered_map>

namespace clast::reader {

using spirv::Id;
using Words = std::span<const uint32_t>;

/// Any operand of any instruction may be wrong, so reading ends by this exception, which never
/// leaves `read`.
class Refusal : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Refuses a module that breaks SPIR-V's rules.
inline void require(bool holds, const char *problem) {
  if (!holds)
    throw Refusal(std::string("invalid SPIR-V module: ") + problem);
}

struct Op {
  spv::Op opcode;
  const ir::InstructionInfo *info;
  /// In words from the start of the module.
  size_t position;
  Id type = 0;
  Id result = 0;
  /// The words after the result type and ID.
  Words operands;

  uint32_t operator[](size_t index) const {
    require(index < operands.size(), "an operand is missing");
    return operands[index];
  }
  Words from(size_t index) const { return operands.subspan(std::min(index, operands.size())); }
  size_t size() const { return operands.size(); }
  std::string name() const { return "Op" + std::string(info->name); }
};

struct Decoration {
  spv::Decoration kind;
  Words operands;
};

struct Linkage {
  std::string name;
  spv::LinkageType type;
};

/// A module's instructions, and what its first sections say about each ID.
class Index {
public:
  /// Checks the header, the capabilities and the extensions.
  explicit Index(Words module);

  const std::vector<Op> &instructions() const { return all; }
  const Op &definition(Id id) const;
  /// The type that a pointer's type points to; 0 if it is untyped.
  Id pointeeOf(Id pointerType) const;
  /// The encoding of a type, or of its components, if that is a float of 8 bits or fewer.
  const ir::SmallFloat *smallFloatOf(Id type) const;
  std::string stringOf(Id id) const;
  /// The name of an extended instruction's set.
  std::string setOf(const Op &extended) const;

  std::string nameOf(Id id) const;
  std::span<const Decoration> decorationsOf(Id id) const;
  bool isDecorated(Id id, spv::Decoration kind) const;
  /// The first operand of a decoration.
  std::optional<uint32_t> decoration(Id id, spv::Decoration kind) const;
  std::optional<Linkage> linkageOf(Id id) const;

  /// The registered number of the tool that made the module.
  uint32_t generator = 0;
  unsigned pointerBits = 0;
  std::vector<uint32_t> capabilities;
  std::vector<const Op *> entryPoints;
  std::vector<const Op *> executionModes;
  std::vector<std::string> strings;

private:
  void add(const spirv::Instruction &instruction, size_t position, uint32_t bound);
  void continueLast(const Op &rest);
  void note(const Op &op);
  void noteMemoryModel(const Op &op);

  std::vector<Op> all;
  /// By position, the operands of each instruction that others continue.
  std::map<size_t, spirv::Words> joined;
  std::unordered_map<Id, size_t> definitions;
  std::unordered_map<Id, Words> names;
  std::unordered_map<Id, std::vector<Decoration>> decorations;
};

bool isExtended(const Op &op);
/// Whether an instruction is an extended one of debug information or the like.
bool isNonSemantic(const Index &index, const Op &op);

} // namespace clast::reader
