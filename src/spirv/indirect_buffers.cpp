#include "spirv/indirect_buffers.h"

#include "spirv/newer.h"
#include "spirv/rewriting.h"
#include "support/try.h"

#include <bit>

namespace clast::spirv {
namespace {

constexpr uint32_t bound = spv::StorageClassStorageBuffer;
constexpr uint32_t addressed = spv::StorageClassPhysicalStorageBuffer;

/// One variable on a chosen binding, and the types that it needs now.
struct IndirectBuffer {
  Id array;
  Id element;
  uint32_t alignment;
  Id block;
  Id blockPointer;
  Id elementPointer;
  Id holder;
  Id holderPointer;
  Id addressPointer;
  /// The constant number of an index's high bits that its byte offset has no room for.
  Id spareBits;
};

class Rewriter {
public:
  explicit Rewriter(std::span<const uint32_t> module) : words(headerOf(module)) {}

  Result<void> findBuffers(const Instructions &instructions, const Bindings &bindings) {
    for (const Instruction &instruction : instructions) {
      auto operand = [&](size_t index) { return operandOf(instruction, index); };
      switch (instruction.opcode) {
      case spv::OpDecorate: decorations[{operand(0), operand(1)}] = operand(2); break;
      case spv::OpTypeInt: word = operand(1) == 32 ? operand(0) : word; break;
      case spv::OpTypePointer: contents[operand(0)] = operand(2); break;
      case spv::OpTypeStruct:
      case spv::OpTypeRuntimeArray: contents[operand(0)] = operand(1); break;
      case spv::OpVariable:
        if (operand(2) == bound &&
            bindings.contains({decorations[{operand(1), spv::DecorationDescriptorSet}],
                               decorations[{operand(1), spv::DecorationBinding}]}))
          contents[operand(1)] = operand(0);
        break;
      case spv::OpAccessChain:
        if (contents.contains(operand(2)))
          CLAST_TRY(addBuffer(instruction));
        break;
      default: break;
      }
    }
    return {};
  }

  Words rewrite(const Instructions &instructions) {
    add(spv::OpCapability, {spv::CapabilityPhysicalStorageBufferAddresses});
    bool pastCapabilities = false;
    bool pastGlobals = false;
    for (const Instruction &instruction : instructions) {
      if (instruction.opcode != spv::OpCapability && !std::exchange(pastCapabilities, true)) {
        Words name;
        appendString(name, "SPV_KHR_physical_storage_buffer");
        add(spv::OpExtension, name);
      }
      if (instruction.opcode == spv::OpFunction && !std::exchange(pastGlobals, true))
        for (const auto &[variable, buffer] : buffers)
          add(spv::OpConstant,
              {word, buffer.spareBits, uint32_t(std::countr_zero(buffer.alignment))});
      if (!replace(instruction))
        append(words, instruction);
    }
    return std::move(words);
  }

private:
  Id newId() { return words[idBoundIndex]++; }
  void add(spv::Op opcode, Operands operands) { append(words, {opcode, operands}); }

  Result<void> addBuffer(const Instruction &chain) {
    Id variable = operandOf(chain, 2);
    Id array = contents[contents[contents[variable]]];
    uint32_t stride = decorations[{array, spv::DecorationArrayStride}];
    if (stride == 0 || contents[array] != contents[operandOf(chain, 0)])
      return Error{"the module cannot take a buffer that does not suit a descriptor"};
    if (!buffers.contains(variable))
      buffers[variable] = {array,   contents[array], 1U << std::countr_zero(stride),
                           newId(), newId(),         newId(),
                           newId(), newId(),         newId(),
                           newId()};
    alignments[operandOf(chain, 1)] = buffers[variable].alignment;
    return {};
  }

  bool replace(const Instruction &instruction) {
    auto bufferAt = [&](size_t index) {
      auto found = buffers.find(operandOf(instruction, index));
      return found == buffers.end() ? nullptr : &found->second;
    };
    switch (instruction.opcode) {
    case spv::OpMemoryModel:
      add(spv::OpMemoryModel,
          {spv::AddressingModelPhysicalStorageBuffer64, operandOf(instruction, 1)});
      return true;
    case spv::OpDecorate: return bufferAt(0) && decorate(*bufferAt(0), instruction);
    case spv::OpVariable: return bufferAt(1) && declare(*bufferAt(1), operandOf(instruction, 1));
    case spv::OpAccessChain: return bufferAt(2) && follow(*bufferAt(2), instruction);
    case spv::OpLoad: return align(instruction, 2, 3);
    case spv::OpStore: return align(instruction, 0, 2);
    default:
      return instruction.opcode == newer::OpCooperativeMatrixLoad
                 ? align(instruction, 2, 5)
                 : instruction.opcode == newer::OpCooperativeMatrixStore &&
                       align(instruction, 0, 4);
    }
  }

  bool decorate(const IndirectBuffer &buffer, const Instruction &instruction) {
    uint32_t decoration = operandOf(instruction, 1);
    if (decoration == spv::DecorationCoherent || decoration == spv::DecorationVolatile)
      add(spv::OpMemberDecorate, {buffer.block, 0, decoration});
    if (decoration != spv::DecorationBinding)
      return decoration != spv::DecorationDescriptorSet;
    for (Id block : {buffer.block, buffer.holder}) {
      add(spv::OpDecorate, {block, spv::DecorationBlock});
      add(spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
    }
    add(spv::OpDecorate, {operandOf(instruction, 0), spv::DecorationNonWritable});
    return false;
  }

  bool declare(const IndirectBuffer &buffer, Id variable) {
    add(spv::OpTypeStruct, {buffer.block, buffer.array});
    add(spv::OpTypePointer, {buffer.blockPointer, addressed, buffer.block});
    add(spv::OpTypePointer, {buffer.elementPointer, addressed, buffer.element});
    add(spv::OpTypeStruct, {buffer.holder, buffer.blockPointer});
    add(spv::OpTypePointer, {buffer.holderPointer, bound, buffer.holder});
    add(spv::OpTypePointer, {buffer.addressPointer, bound, buffer.blockPointer});
    add(spv::OpVariable, {buffer.holderPointer, variable, bound});
    return true;
  }

  bool follow(const IndirectBuffer &buffer, const Instruction &chain) {
    Id zero = operandOf(chain, 3);
    Id place = newId();
    Id address = newId();
    add(spv::OpAccessChain, {buffer.addressPointer, place, operandOf(chain, 2), zero});
    add(spv::OpLoad, {buffer.blockPointer, address, place});
    // A negative offset loses its sign when it is divided into an index.
    Id bytes = newId();
    Id index = newId();
    add(spv::OpShiftLeftLogical, {word, bytes, operandOf(chain, 4), buffer.spareBits});
    add(spv::OpShiftRightArithmetic, {word, index, bytes, buffer.spareBits});
    add(spv::OpAccessChain, {buffer.elementPointer, operandOf(chain, 1), address, zero, index});
    return true;
  }

  /// An access by address must state its alignment.
  bool align(const Instruction &access, size_t pointerIndex, size_t maskIndex) {
    auto found = alignments.find(operandOf(access, pointerIndex));
    if (found == alignments.end())
      return false;
    Words operands(access.operands.begin(), access.operands.end());
    operands.resize(std::max(operands.size(), maskIndex + 1));
    operands[maskIndex] |= spv::MemoryAccessAlignedMask;
    operands.insert(operands.begin() + maskIndex + 1, found->second);
    add(access.opcode, operands);
    return true;
  }

  Words words;
  Id word = 0;
  /// The first operand of each decoration, by its target and kind.
  std::map<std::pair<Id, uint32_t>, uint32_t> decorations;
  /// Leads from a chosen variable to its pointer type, its block, its array and the element.
  std::map<Id, Id> contents;
  std::map<Id, IndirectBuffer> buffers;
  /// By access chain.
  std::map<Id, uint32_t> alignments;
};

} // namespace

Result<Words> makeBuffersIndirect(std::span<const uint32_t> module, const Bindings &bindings) {
  CLAST_TRY_ASSIGN(Instructions instructions, parse(module));
  Rewriter rewriter(module);
  CLAST_TRY(rewriter.findBuffers(instructions, bindings));
  return rewriter.rewrite(instructions);
}

} // namespace clast::spirv
