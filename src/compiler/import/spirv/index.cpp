#include "compiler/import/spirv/index.h"

#include "clast/options.h"
#include "compiler/import/spirv/extensions.h"
#include "spirv/newer.h"

#include <algorithm>

namespace clast::reader {
namespace {

void checkInstructionSet(const std::string &name) {
  if (name != "OpenCL.std" && name != "OpenCL.DebugInfo.100" && name != "SPIRV.debug" &&
      name != "DebugInfo" && !name.starts_with("NonSemantic."))
    throw Refusal("unknown extended instruction set '" + name + "'");
}

void checkVersion(uint32_t version) {
  if (version < spirvVersion(1, 0) || version > spirvVersion(1, 6) || (version & 0xff) != 0)
    throw Refusal("unsupported SPIR-V version " + std::to_string(version >> 16) + "." +
                  std::to_string((version >> 8) & 0xff) + ": only 1.0 to 1.6 are read");
}

// Decoration groups multiply, so a small module could otherwise fill the memory.
constexpr size_t maxDecorationsPerId = 256;

// The Khronos translator's own number for it, which can reach its modules.
constexpr uint32_t internalLinkage = spv::LinkageTypeMax - 1;

} // namespace

Index::Index(Words module) {
  Result<std::vector<spirv::Instruction>> parsed = spirv::parse(module);
  if (!parsed)
    throw Refusal(parsed.error().message);
  checkVersion(module[1]);
  generator = module[2] >> 16;
  require(module[4] == 0, "the header names an unknown instruction schema");
  // An unknown extension explains an unknown instruction, so it is reported first.
  for (const spirv::Instruction &instruction : *parsed)
    if (instruction.opcode == spv::OpExtension)
      checkExtension(spirv::readString(instruction.operands));

  all.reserve(parsed->size());
  definitions.reserve(parsed->size());
  // Nothing needs the target of assembly, whose operands older grammars get wrong.
  for (const spirv::Instruction &instruction : *parsed)
    if (instruction.opcode != spv::OpAsmTargetINTEL)
      add(instruction, instruction.operands.data() - module.data() - 1, module[3]);
  // A Vulkan module is told as such, before anything in it is refused.
  const auto model = std::ranges::find(all, spv::OpMemoryModel, &Op::opcode);
  require(model != all.end(), "OpMemoryModel is missing");
  noteMemoryModel(*model);
  for (const Op &op : all)
    note(op);
}

void Index::add(const spirv::Instruction &instruction, size_t position, uint32_t bound) {
  auto refuse = [&](const std::string &problem) {
    throw Refusal("invalid SPIR-V module: " + problem + " at word " + std::to_string(position));
  };
  const ir::InstructionInfo *info = ir::findInstruction(instruction.opcode);
  if (!info)
    refuse("unknown opcode " + std::to_string(instruction.opcode));
  Op op = {instruction.opcode, info, position};
  // Producers write none of these with a result, whatever some grammars say.
  if (info->name.ends_with("ContinuedINTEL")) {
    op.operands = instruction.operands;
    return continueLast(op);
  }
  size_t head = size_t{info->hasType} + size_t{info->hasResult};
  if (instruction.operands.size() < head + info->requiredOperands)
    refuse("too few operands for " + op.name());
  op.operands = instruction.operands.subspan(head);
  if (info->hasType)
    op.type = instruction.operands[0];
  if (info->hasResult) {
    op.result = instruction.operands[head - 1];
    if (op.result == 0 || op.result >= bound)
      refuse("the ID %" + std::to_string(op.result) + " is out of bounds");
    if (!definitions.emplace(op.result, all.size()).second)
      refuse("the ID %" + std::to_string(op.result) + " is defined again");
  }
  all.push_back(op);
}

void Index::continueLast(const Op &rest) {
  require(!all.empty() && rest.info->name == std::string(all.back().info->name) + "ContinuedINTEL",
          "an instruction continues one of another kind");
  Op &last = all.back();
  spirv::Words &words =
      joined.try_emplace(last.position, last.operands.begin(), last.operands.end()).first->second;
  words.insert(words.end(), rest.operands.begin(), rest.operands.end());
  last.operands = words;
}

void Index::noteMemoryModel(const Op &op) {
  if (op[1] != spv::MemoryModelOpenCL ||
      (op[0] != spv::AddressingModelPhysical32 && op[0] != spv::AddressingModelPhysical64))
    throw Refusal("not a Kernel-flavour SPIR-V module: it needs the OpenCL memory model and "
                  "Physical32 or Physical64 addressing");
  pointerBits = op[0] == spv::AddressingModelPhysical32 ? 32 : 64;
}

void Index::note(const Op &op) {
  switch (op.opcode) {
  case spv::OpExtInstImport: return checkInstructionSet(spirv::readString(op.operands));
  case spv::OpCapability: return capabilities.push_back(op[0]);
  case spv::OpEntryPoint: return entryPoints.push_back(&op);
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId: return executionModes.push_back(&op);
  case spv::OpString: return strings.push_back(spirv::readString(op.operands));
  case spv::OpName: names[op[0]] = op.from(1); return;
  case spv::OpDecorate:
  case spv::OpDecorateString:
    require(op[1] <= spv::DecorationMax, "a decoration is unknown");
    return decorations[op[0]].push_back({static_cast<spv::Decoration>(op[1]), op.from(2)});
  case spv::OpGroupDecorate: {
    std::vector<Decoration> group = decorations[op[0]];
    for (Id target : op.from(1)) {
      std::vector<Decoration> &list = decorations[target];
      require(list.size() + group.size() <= maxDecorationsPerId, "an ID has too many decorations");
      list.insert(list.end(), group.begin(), group.end());
    }
    return;
  }
  default: return;
  }
}

const Op &Index::definition(Id id) const {
  auto found = definitions.find(id);
  if (found == definitions.end())
    throw Refusal("invalid SPIR-V module: the ID %" + std::to_string(id) + " is not defined");
  return all[found->second];
}

Id Index::pointeeOf(Id pointerType) const {
  const Op &type = definition(pointerType);
  if (type.opcode == newer::OpTypeUntypedPointer || type.opcode == spv::OpTypePipeStorage)
    return 0;
  require(type.opcode == spv::OpTypePointer, "a pointer is expected");
  return type[1];
}

const ir::SmallFloat *Index::smallFloatOf(Id type) const {
  const Op *scalar = &definition(type);
  if (scalar->info->name.starts_with("TypeVector") ||
      scalar->info->name.find("Matrix") != std::string_view::npos)
    scalar = &definition((*scalar)[0]);
  return scalar->opcode == spv::OpTypeFloat && scalar->size() > 1 ? ir::findSmallFloat((*scalar)[1])
                                                                  : nullptr;
}

std::string Index::nameOf(Id id) const {
  auto found = names.find(id);
  return found == names.end() ? "" : spirv::readString(found->second);
}

std::span<const Decoration> Index::decorationsOf(Id id) const {
  auto found = decorations.find(id);
  return found == decorations.end() ? std::span<const Decoration>() : found->second;
}

bool Index::isDecorated(Id id, spv::Decoration kind) const {
  return std::ranges::count(decorationsOf(id), kind, &Decoration::kind) != 0;
}

std::optional<uint32_t> Index::decoration(Id id, spv::Decoration kind) const {
  for (const Decoration &candidate : decorationsOf(id))
    if (candidate.kind == kind && !candidate.operands.empty())
      return candidate.operands[0];
  return std::nullopt;
}

std::optional<Linkage> Index::linkageOf(Id id) const {
  for (const Decoration &candidate : decorationsOf(id))
    if (candidate.kind == spv::DecorationLinkageAttributes) {
      if (!candidate.operands.empty() && candidate.operands.back() == internalLinkage)
        return std::nullopt;
      require(candidate.operands.size() >= 2 &&
                  candidate.operands.back() <= spv::LinkageTypeLinkOnceODR,
              "LinkageAttributes needs a name and a type");
      return Linkage{spirv::readString(candidate.operands),
                     static_cast<spv::LinkageType>(candidate.operands.back())};
    }
  return std::nullopt;
}

std::string Index::stringOf(Id id) const {
  const Op &string = definition(id);
  require(string.opcode == spv::OpString, "a string is expected");
  return spirv::readString(string.operands);
}

std::string Index::setOf(const Op &extended) const {
  const Op &set = definition(extended[0]);
  require(set.opcode == spv::OpExtInstImport, "an extended instruction set is expected");
  return spirv::readString(set.operands);
}

bool isExtended(const Op &op) {
  return op.opcode == spv::OpExtInst || op.opcode == newer::OpExtInstWithForwardRefs;
}

bool isNonSemantic(const Index &index, const Op &op) {
  return isExtended(op) && index.setOf(op) != "OpenCL.std";
}

} // namespace clast::reader
