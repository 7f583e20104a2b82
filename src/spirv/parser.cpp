#include "spirv/parser.h"

#include <bit>
#include <cstring>

namespace clast::spirv {

bool hasMagicNumber(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

Result<Words> wordsFromBytes(std::string_view bytes) {
  if (!hasMagicNumber(bytes))
    return Error{"not a SPIR-V module: the magic number is missing"};
  if (bytes.size() % sizeof(uint32_t) != 0)
    return Error{"truncated SPIR-V module: its size is not a multiple of 4 bytes"};
  Words words(bytes.size() / sizeof(uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber)
    for (uint32_t &word : words)
      word = (std::rotl(word, 8) & 0x00ff00ff) | (std::rotr(word, 8) & 0xff00ff00);
  return words;
}

Result<std::vector<Instruction>> parse(std::span<const uint32_t> module) {
  if (module.empty() || module[0] != spv::MagicNumber)
    return Error{"not a SPIR-V module: the magic number is missing"};
  if (module.size() < headerWords)
    return Error{"truncated SPIR-V module: the header is incomplete"};
  std::vector<Instruction> instructions;
  for (size_t position = headerWords; position < module.size();) {
    size_t wordCount = module[position] >> spv::WordCountShift;
    if (wordCount == 0)
      return Error{"invalid SPIR-V module: empty instruction at word " + std::to_string(position)};
    if (wordCount > module.size() - position)
      return Error{"truncated SPIR-V module: the instruction at word " + std::to_string(position) +
                   " is incomplete"};
    instructions.push_back({static_cast<spv::Op>(module[position] & spv::OpCodeMask),
                            module.subspan(position + 1, wordCount - 1)});
    position += wordCount;
  }
  return instructions;
}

std::string readString(std::span<const uint32_t> words) {
  std::string_view bytes(reinterpret_cast<const char *>(words.data()), words.size_bytes());
  return std::string(bytes.substr(0, bytes.find('\0')));
}

} // namespace clast::spirv
