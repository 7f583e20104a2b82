#pragma once

#include "spirv/parser.h"

/// What changes to a parsed module share.
namespace clast::spirv {

using Instructions = std::vector<Instruction>;

/// The word of the header that is one past the highest ID.
constexpr size_t idBoundIndex = 3;

/// 0, which is no ID, if the instruction is too short.
inline uint32_t operandOf(const Instruction &instruction, size_t index) {
  return index < instruction.operands.size() ? instruction.operands[index] : 0;
}

inline Words headerOf(std::span<const uint32_t> module) {
  Words words(module.begin(), module.begin() + headerWords);
  words.reserve(module.size());
  return words;
}

inline void append(Words &words, const Instruction &instruction) {
  words.push_back((instruction.operands.size() + 1) << spv::WordCountShift | instruction.opcode);
  words.insert(words.end(), instruction.operands.begin(), instruction.operands.end());
}

} // namespace clast::spirv
