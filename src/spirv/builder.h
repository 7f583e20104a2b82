#pragma once

#include <spirv/unified1/spirv.hpp>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace clast::spirv {

using Id = uint32_t;
using Words = std::vector<uint32_t>;

/// A view of an instruction's operands, from a braced list or any contiguous range of words.
class Operands : public std::span<const uint32_t> {
public:
  Operands() = default;
  Operands(std::initializer_list<uint32_t> words) : span(words.begin(), words.size()) {}
  template <std::ranges::contiguous_range Range>
  Operands(const Range &words) : span(std::data(words), std::size(words)) {}
};

/// The parts of a module, in the order that SPIR-V lays them out.
enum class Section {
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Names,
  Annotations,
  /// Types, constants and variables.
  Globals,
  FunctionDeclarations,
  Functions,
  /// Non-semantic instructions, which may name functions.
  Trailer,
};

/// Appends a literal string: its bytes, a zero, and padding to a whole word.
void appendString(Words &words, std::string_view text);

/// Assembles a binary module from instructions given in any order of sections.
class Builder {
public:
  Builder() = default;
  /// Goes on with a finished module, whose IDs are below `idBound`. See `adopt`.
  explicit Builder(Id idBound) : nextId(idBound) {}

  Id newId() { return nextId++; }

  void requireCapability(spv::Capability capability) { capabilities.insert(capability); }
  bool hasCapability(spv::Capability capability) const { return capabilities.contains(capability); }
  void requireExtension(std::string_view name) { extensions.emplace(name); }

  /// Appends an instruction whose operands include its result type and ID, if it has them.
  void add(Section section, spv::Op opcode, Operands operands = {});
  /// Like `add`, for an instruction of a finished module that stands before its functions. What it
  /// declares is not declared again.
  void adopt(spv::Op opcode, Operands operands);
  /// Appends an instruction with a result type and a new result ID, which it returns.
  Id addValue(Section section, spv::Op opcode, Id type, Operands operands = {});

  /// These give the same ID for the same arguments.
  Id importSet(std::string_view name);
  Id string(std::string_view text);
  Id type(spv::Op opcode, Operands operands = {});
  Id constant(spv::Op opcode, Id type, Operands operands = {});
  Id uintType() { return type(spv::OpTypeInt, {32, 0}); }
  Id uintConstant(uint32_t value) { return constant(spv::OpConstant, uintType(), {value}); }

  /// A type that is distinct from every other, so that it can have decorations of its own.
  Id distinctType(spv::Op opcode, Operands operands);

  void name(Id target, std::string_view text);
  void decorate(Id target, spv::Decoration decoration, Operands operands = {});
  void decorateMember(Id type, uint32_t member, spv::Decoration decoration, Operands operands = {});

  /// Whether an instruction had more than the 65,535 words that SPIR-V can encode.
  bool overflowed() const { return instructionTooLong; }

  /// The whole module, with `version` as it stands in the header.
  Words finish(uint32_t version) const;

private:
  struct WordsHash {
    size_t operator()(const Words &words) const;
  };

  void append(Section section, spv::Op opcode, Operands head, Operands tail);
  Id namedOnce(std::map<std::string, Id, std::less<>> &known, Section section, spv::Op opcode,
               std::string_view text);
  Id globalOnce(spv::Op opcode, Id type, Operands operands);

  Id nextId = 1;
  bool instructionTooLong = false;
  std::set<spv::Capability> capabilities;
  std::set<std::string, std::less<>> extensions;
  std::map<std::string, Id, std::less<>> imports;
  std::map<std::string, Id, std::less<>> strings;
  std::unordered_map<Words, Id, WordsHash> globals;
  Words key;
  std::array<Words, static_cast<size_t>(Section::Trailer) + 1> sections;
};

} // namespace clast::spirv
