#include "compiler/import/spirv/index.h"

#include "clast/options.h"

#include <algorithm>

namespace clast::reader {
namespace {

/// The extensions that are read, or whose additions are hints that can be ignored.
constexpr std::string_view knownExtensions[] = {
    "SPV_EXT_optnone",
    "SPV_EXT_relaxed_printf_string_address_space",
    "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add",
    "SPV_EXT_shader_atomic_float_min_max",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_INTEL_arbitrary_precision_integers",
    "SPV_INTEL_cache_controls",
    "SPV_INTEL_fp_fast_math_mode",
    "SPV_INTEL_joint_matrix",
    "SPV_INTEL_kernel_attributes",
    "SPV_INTEL_media_block_io",
    "SPV_INTEL_memory_access_aliasing",
    "SPV_INTEL_optnone",
    "SPV_INTEL_subgroups",
    "SPV_INTEL_unstructured_loop_controls",
    "SPV_KHR_bit_instructions",
    "SPV_KHR_cooperative_matrix",
    "SPV_KHR_expect_assume",
    "SPV_KHR_float_controls",
    "SPV_KHR_float_controls2",
    "SPV_KHR_integer_dot_product",
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_non_semantic_info",
    "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_clock",
    "SPV_KHR_subgroup_rotate",
    "SPV_KHR_uniform_group_instructions",
};

void checkExtension(const std::string &name) {
  if (name == "SPV_INTEL_inline_assembly")
    throw Refusal("inline assembly (" + name + ") is not supported");
  if (std::ranges::find(knownExtensions, name) == std::end(knownExtensions))
    throw Refusal("unknown SPIR-V extension '" + name + "'");
}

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
  for (const spirv::Instruction &instruction : *parsed)
    add(instruction, instruction.operands.data() - module.data() - 1, module[3]);
  for (const Op &op : all)
    note(op);
  require(pointerBits != 0, "OpMemoryModel is missing");
}

void Index::add(const spirv::Instruction &instruction, size_t position, uint32_t bound) {
  auto refuse = [&](const std::string &problem) {
    throw Refusal("invalid SPIR-V module: " + problem + " at word " + std::to_string(position));
  };
  const ir::InstructionInfo *info = ir::findInstruction(instruction.opcode);
  if (!info)
    refuse("unknown opcode " + std::to_string(instruction.opcode));
  Op op = {instruction.opcode, info, position};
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

void Index::noteMemoryModel(const Op &op) {
  if (op[1] != spv::MemoryModelOpenCL ||
      (op[0] != spv::AddressingModelPhysical32 && op[0] != spv::AddressingModelPhysical64))
    throw Refusal("not a Kernel-flavour SPIR-V module: it needs the OpenCL memory model and "
                  "Physical32 or Physical64 addressing");
  pointerBits = op[0] == spv::AddressingModelPhysical32 ? 32 : 64;
}

void Index::note(const Op &op) {
  switch (op.opcode) {
  case spv::OpMemoryModel: return noteMemoryModel(op);
  case spv::OpCapability:
    if (op[0] == spv::CapabilityShader)
      throw Refusal("not a Kernel-flavour SPIR-V module: it declares the Shader capability");
    return;
  case spv::OpExtInstImport: return checkInstructionSet(spirv::readString(op.operands));
  case spv::OpEntryPoint: return entryPoints.push_back(&op);
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId: return executionModes.push_back(&op);
  case spv::OpString: return strings.push_back(spirv::readString(op.operands));
  case spv::OpName: names[op[0]] = op.from(1); return;
  case spv::OpDecorate:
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
  require(type.opcode == spv::OpTypePointer, "a pointer is expected");
  return type[1];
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
      require(candidate.operands.size() >= 2 &&
                  candidate.operands.back() <= spv::LinkageTypeLinkOnceODR,
              "LinkageAttributes needs a name and a type");
      return Linkage{spirv::readString(candidate.operands),
                     static_cast<spv::LinkageType>(candidate.operands.back())};
    }
  return std::nullopt;
}

bool isNonSemantic(const Index &index, const Op &op) {
  const Op &set = index.definition(op[0]);
  require(set.opcode == spv::OpExtInstImport, "an extended instruction set is expected");
  return spirv::readString(set.operands) != "OpenCL.std";
}

} // namespace clast::reader
