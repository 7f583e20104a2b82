#include "spirv/image_formats.h"

#include "spirv/rewriting.h"
#include "support/try.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace clast::spirv {
namespace {

/// Of OpTypeImage, counting its result.
enum ImageOperand { TexelType = 1, Sampled = 6, Format = 7 };
constexpr uint32_t usedAsStorage = 2;

/// The format of one 32-bit channel that has the same type of texel. SPIR-V lists them by type.
spv::ImageFormat plainFormatLike(spv::ImageFormat format) {
  return format < spv::ImageFormatRgba32i    ? spv::ImageFormatR32f
         : format < spv::ImageFormatRgba32ui ? spv::ImageFormatR32i
                                             : spv::ImageFormatR32ui;
}

class Rewriter {
public:
  Rewriter(std::span<const uint32_t> module, const ImageFormats &formats, FormatlessAccess device)
      : words(headerOf(module)), formats(formats), device(device) {}

  Result<void> add(const Instruction &instruction) {
    auto operand = [&](size_t index) { return operandOf(instruction, index); };
    switch (instruction.opcode) {
    case spv::OpCapability:
      if ((operand(0) == spv::CapabilityStorageImageReadWithoutFormat && !device.read) ||
          (operand(0) == spv::CapabilityStorageImageWriteWithoutFormat && !device.write))
        return {};
      break;
    case spv::OpDecorate: decorations[{operand(0), operand(1)}] = operand(2); break;
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
    case spv::OpTypeImage:
    case spv::OpTypeArray:
    case spv::OpTypePointer: types.emplace(operand(0), instruction); break;
    case spv::OpVariable:
      if (std::optional<spv::ImageFormat> format = formatOf(operand(1), operand(0)))
        return addRetyped(instruction, *format);
      break;
    case spv::OpAccessChain:
    case spv::OpLoad:
      if (unbound.contains(operand(2)))
        return Error{"the device needs a format for an image, and SPIR-V has none for it"};
      if (auto found = declared.find(operand(2)); found != declared.end())
        return addRetyped(instruction, found->second);
      break;
    case spv::OpFunction:
      if (firstFunction == 0)
        firstFunction = words.size();
      break;
    case spv::OpFunctionCall:
    case spv::OpCopyObject:
    case spv::OpSelect:
    case spv::OpPhi:
      if (std::ranges::any_of(instruction.operands, [&](Id id) { return declared.contains(id); }))
        return Error{"the device needs the format of an image that the module passes around"};
      break;
    default: break;
    }
    append(words, instruction);
    return {};
  }

  Words finish() && {
    words.insert(words.begin() + firstFunction, lateTypes.begin(), lateTypes.end());
    if (!declared.empty()) {
      Words capability;
      append(capability, {spv::OpCapability, {{spv::CapabilityStorageImageExtendedFormats}}});
      words.insert(words.begin() + headerWords, capability.begin(), capability.end());
    }
    return std::move(words);
  }

private:
  /// Where a pointer or an array type names what it holds.
  static size_t contentsOperand(const Instruction &type) {
    return type.opcode == spv::OpTypePointer ? 2 : 1;
  }

  /// Null unless the type is an image, or leads to one through pointers and arrays.
  const Instruction *imageIn(Id type) const {
    constexpr int deepest = 3;
    for (int depth = 0; depth < deepest && types.contains(type); ++depth) {
      const Instruction &found = types.at(type);
      if (found.opcode == spv::OpTypeImage)
        return found.operands.size() > Format ? &found : nullptr;
      if (found.opcode != spv::OpTypePointer && found.opcode != spv::OpTypeArray)
        break;
      type = operandOf(found, contentsOperand(found));
    }
    return nullptr;
  }

  /// Nothing for a variable that can stay as it is.
  std::optional<spv::ImageFormat> formatOf(Id variable, Id type) {
    const Instruction *image = imageIn(type);
    auto has = [&](spv::Decoration what) { return decorations.contains({variable, what}); };
    if (!image || image->operands[Sampled] != usedAsStorage ||
        image->operands[Format] != spv::ImageFormatUnknown ||
        !types.contains(image->operands[TexelType]) ||
        ((device.read || has(spv::DecorationNonReadable)) &&
         (device.write || has(spv::DecorationNonWritable))))
      return std::nullopt;
    const Instruction &texel = types.at(image->operands[TexelType]);
    const spv::ImageFormat plain = texel.opcode == spv::OpTypeFloat ? spv::ImageFormatR32f
                                   : operandOf(texel, 2) != 0       ? spv::ImageFormatR32i
                                                                    : spv::ImageFormatR32ui;
    auto given = formats.find({decorations[{variable, spv::DecorationDescriptorSet}],
                               decorations[{variable, spv::DecorationBinding}]});
    if (given == formats.end())
      unbound.insert(variable);
    else if (plainFormatLike(given->second) == plain)
      return given->second;
    return plain;
  }

  Id withFormat(Id type, spv::ImageFormat format) {
    Id &known = newTypes[{type, format}];
    if (known != 0)
      return known;
    const Instruction &old = types.at(type);
    Words operands(old.operands.begin(), old.operands.end());
    if (old.opcode == spv::OpTypeImage)
      operands[Format] = format;
    else
      operands[contentsOperand(old)] = withFormat(operands[contentsOperand(old)], format);
    known = operands[0] = words[idBoundIndex]++;
    append(firstFunction == 0 ? words : lateTypes, {old.opcode, operands});
    return known;
  }

  Result<void> addRetyped(const Instruction &instruction, spv::ImageFormat format) {
    if (instruction.operands.size() < 3 || !imageIn(instruction.operands[0]))
      return Error{"the module uses an image variable as something else"};
    Words operands(instruction.operands.begin(), instruction.operands.end());
    operands[0] = withFormat(operands[0], format);
    declared[operands[1]] = format;
    append(words, {instruction.opcode, operands});
    return {};
  }

  Words words;
  const ImageFormats &formats;
  FormatlessAccess device;
  std::map<std::pair<Id, uint32_t>, uint32_t> decorations;
  std::unordered_map<Id, Instruction> types;
  std::map<std::pair<Id, spv::ImageFormat>, Id> newTypes;
  /// The variables, pointers and images that have been given a format.
  std::unordered_map<Id, spv::ImageFormat> declared;
  /// Those of the variables whose bindings have none, such as other kernels'.
  std::unordered_set<Id> unbound;
  /// Types that the functions turn out to need, and the word at which they will go.
  Words lateTypes;
  size_t firstFunction = 0;
};

} // namespace

Result<Words> declareImageFormats(std::span<const uint32_t> module, const ImageFormats &formats,
                                  FormatlessAccess device) {
  CLAST_TRY_ASSIGN(Instructions instructions, parse(module));
  Rewriter rewriter(module, formats, device);
  for (const Instruction &instruction : instructions)
    CLAST_TRY(rewriter.add(instruction));
  return std::move(rewriter).finish();
}

} // namespace clast::spirv
