#pragma once

#include "clast/result.h"
#include "spirv/builder.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clast::spirv {

constexpr size_t headerWords = 5;

struct Instruction {
  spv::Op opcode;
  /// The words after the first, result type and ID included.
  std::span<const uint32_t> operands;
};

/// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool hasMagicNumber(std::string_view bytes);

/// The words of a module that was stored in either byte order.
Result<Words> wordsFromBytes(std::string_view bytes);

/// Splits a module into instructions that point into it. Checks only the header and word counts.
Result<std::vector<Instruction>> parse(std::span<const uint32_t> module);

/// The literal string at the start of `words`. It takes `size() / 4 + 1` of them if it ends there.
std::string readString(std::span<const uint32_t> words);

} // namespace clast::spirv
