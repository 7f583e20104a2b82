#include "clast/reflection.h"

#include "model/instructions.h"
#include "model/names.h"
#include "spirv/parser.h"
#include "support/limits.h"
#include "support/text.h"

#include <algorithm>
#include <unordered_map>

namespace clast {
namespace {

using namespace reflection;
using spirv::Id;

/// Instructions can name one string many times, so a small module could otherwise ask for any
/// amount of memory.
constexpr size_t maxDecodedBytes = 4 * limits::moduleData;

/// Reads the instructions of a module in order. After a fault, operands read as zero or empty, and
/// `failure` keeps the first reason.
class Decoder {
public:
  Result<Reflection> decode(std::span<const spirv::Instruction> instructions) {
    for (const spirv::Instruction &instruction : instructions) {
      operands = instruction.operands;
      readInstruction(instruction.opcode);
      if (failure)
        break;
    }
    if (!failure && sets.empty())
      return Error{"the module has no reflection; it is not a Vulkan module from Clast or clspv, "
                   "or it was stripped"};
    checkConsistency();
    if (failure)
      return Error{"invalid reflection: " + *failure};
    return std::move(result);
  }

private:
  enum class Set { Clspv, Clast };

  void require(bool condition, std::string_view reason) {
    if (!condition && !failure)
      failure = reason;
  }

  bool spend(size_t bytes) {
    decodedBytes += bytes;
    require(decodedBytes <= maxDecodedBytes, "it holds more data than any program may have");
    return !failure;
  }

  uint32_t word() {
    require(!operands.empty(), "an instruction lacks an operand");
    if (operands.empty())
      return 0;
    uint32_t first = operands.front();
    operands = operands.subspan(1);
    return first;
  }

  template <class T> const T *find(const std::unordered_map<Id, T> &known, std::string_view fault) {
    auto found = known.find(word());
    require(found != known.end(), fault);
    return failure ? nullptr : &found->second;
  }

  uint32_t number() {
    const uint32_t *value = find(constants, "an operand is not a 32-bit constant");
    return value ? *value : 0;
  }

  std::string text() {
    const std::string *value = find(strings, "an operand is not a string");
    return value && spend(value->size()) ? *value : "";
  }

  Kernel &kernel() {
    const size_t *index = find(kernelIndices, "an operand is not a kernel");
    return index ? result.kernels[*index] : discardedKernel;
  }

  DescriptorBinding descriptor() { return {number(), number()}; }
  std::array<uint32_t, 3> triple() { return {number(), number(), number()}; }

  void appendHexBytes(std::vector<uint8_t> &bytes) {
    std::string digits = text();
    require(digits.size() % 2 == 0, "data has an odd number of digits");
    for (size_t i = 0; i < digits.size() && !failure; i += 2) {
      const char *pair = &digits[i];
      require(std::from_chars(pair, pair + 2, bytes.emplace_back(), 16).ptr == pair + 2,
              "data is not hexadecimal");
    }
  }

  void readInstruction(spv::Op opcode) {
    if (opcode == spv::OpString) {
      Id id = word();
      strings[id] = spirv::readString(operands);
    } else if (opcode == spv::OpConstant && operands.size() == 3) {
      constants[operands[1]] = operands[2];
    } else if (opcode == spv::OpExtInstImport) {
      readImport();
    } else if (opcode == spv::OpExtInst && operands.size() >= 4 && sets.contains(operands[2])) {
      Id id = operands[1];
      Set set = sets[operands[2]];
      auto op = static_cast<Op>(operands[3]);
      operands = operands.subspan(4);
      if (set == Set::Clast)
        readClastInstruction(op);
      else
        readClspvInstruction(op, id);
    }
  }

  void readImport() {
    Id id = word();
    std::string name = spirv::readString(operands);
    if (name.starts_with(clspvSetPrefix))
      sets[id] = Set::Clspv;
    if (!name.starts_with(clastSetPrefix))
      return;
    std::optional<uint32_t> version = parseNumber<uint32_t>(name.substr(clastSetPrefix.size()));
    require(version && *version <= clastSetVersion, name + " needs a later release of Clast");
    sets[id] = Set::Clast;
  }

  void readClspvInstruction(Op op, Id id) {
    for (size_t kind = 0; kind < argumentForms.size(); ++kind)
      if (argumentForms[kind].op == op)
        return readArgument(static_cast<ArgumentKind>(kind));
    for (const ImplicitForm &form : implicitForms)
      if (form.op == op)
        return readImplicitArgument(form);
    if (op >= Op::PushConstantGlobalOffset && op <= Op::PushConstantRegionGroupOffset) {
      auto kind = static_cast<uint32_t>(op) - static_cast<uint32_t>(Op::PushConstantGlobalOffset);
      return result.pushConstants.push_back(
          {static_cast<PushConstantKind>(kind), number(), number()});
    }
    if (std::optional<ModuleBufferBinding> binding = readBinding(op, constantOps))
      return appendHexBytes(result.constants.emplace(ModuleData{*binding}).bytes);
    if (std::optional<ModuleBufferBinding> binding = readBinding(op, variableOps))
      return appendHexBytes(result.variables.emplace(ModuleData{*binding}).bytes);
    if (std::optional<ModuleBufferBinding> binding = readBinding(op, printfOps))
      result.printfBuffer = {*binding, number()};

    SpecConstants &specIds = result.specConstants;
    switch (op) {
    case Op::Kernel: return readKernel(id);
    case Op::ArgumentInfo: return readArgumentInfo(id);
    case Op::PrintfInfo: return readPrintfString();
    case Op::PropertyRequiredWorkgroupSize: return readRequiredWorkGroupSize();
    case Op::SpecConstantWorkgroupSize: specIds.workGroupSize = triple(); break;
    case Op::SpecConstantGlobalOffset: specIds.globalOffset = triple(); break;
    case Op::SpecConstantWorkDim: specIds.workDimensions = number(); break;
    case Op::SpecConstantSubgroupMaxSize: specIds.maxSubgroupSize = number(); break;
    case Op::LiteralSampler: result.literalSamplers.push_back({descriptor(), number()}); break;
    case Op::ProgramScopeVariablePointerRelocation:
      result.relocations.push_back({number(), number(), number()});
      break;
    default: break;
    }
  }

  void readClastInstruction(Op op) {
    switch (op) {
    case Op::KernelProperties: return readKernelProperties();
    case Op::KernelVariant: return readKernelVariant();
    case Op::KernelChecks: return readKernelChecks();
    case Op::CheckBuffer: return readCheckBuffer();
    case Op::CheckSite: return readCheckSite();
    case Op::CheckedVariable: result.checkedVariables.push_back({text(), number()}); break;
    case Op::ImplicitArgument: return readImplicitArgument();
    case Op::ArgumentBaseType: return readArgumentBaseType();
    case Op::MoreConstantData: return readMoreData(result.constants);
    case Op::MoreVariableData: return readMoreData(result.variables);
    case Op::PrivateBuffer: result.privateBuffer = descriptor(); break;
    case Op::NamedVariable: result.namedVariables.push_back({text(), number(), number()}); break;
    case Op::SpecConstantRangeHighWords: result.specConstants.rangeHighWords = number(); break;
    default: require(false, "an instruction is unknown");
    }
  }

  void readKernel(Id id) {
    kernelIndices[id] = result.kernels.size();
    Kernel &added = result.kernels.emplace_back();
    word();
    added.name = text();
    // Before version 5, the name is the last operand.
    declaredArgumentCounts.push_back(operands.empty() ? std::nullopt : std::optional(number()));
    added.usesPrintf = !operands.empty() && (number() & mayUsePrintfFlag) != 0;
    added.attributes = operands.empty() ? "" : text();
  }

  void readKernelProperties() {
    Kernel &owner = kernel();
    uint32_t flags = number();
    owner.uniformWorkGroups = (flags & nonUniformWorkGroupsFlag) == 0;
    owner.reachesAnyBuffer = (flags & reachesAnyBufferFlag) != 0;
    owner.mayFail = (flags & mayFailFlag) != 0;
    owner.ignoresWorkGroups = (flags & ignoresWorkGroupsFlag) != 0;
    owner.localMemorySize = number();
    owner.privateMemorySize = number();
    owner.maxBufferSize = number();
    owner.privateBufferBytes = operands.empty() ? 0 : number();
  }

  void readKernelVariant() {
    Kernel &owner = kernel();
    owner.variantOf = text();
  }

  KernelChecks &kernelChecks() {
    Kernel &owner = kernel();
    return owner.checks ? *owner.checks : owner.checks.emplace();
  }

  void readKernelChecks() {
    KernelChecks &checks = kernelChecks();
    checks.addressBits = number();
    checks.bytesPerCell = number();
    checks.variableCells = number();
  }

  void readCheckBuffer() {
    KernelChecks &checks = kernelChecks();
    const uint32_t which = number();
    require(which < checkBuffers.size(), "a buffer for checks is of an unknown kind");
    if (!failure)
      checks.*checkBuffers[which] = descriptor();
  }

  void readCheckSite() {
    KernelChecks &checks = kernelChecks();
    CheckSite site{CheckSite::Kind{number()}, CheckSite::Access{number()}, number(), number()};
    site.location.line = number();
    site.location.column = number();
    site.location.file = text();
    site.sourceLine = text();
    require(site.kind <= CheckSite::Kind::Uninitialized &&
                site.access <= CheckSite::Access::AtomicUpdate && site.alignment != 0,
            "a check is of an unknown kind");
    checks.sites.push_back(std::move(site));
  }

  void readRequiredWorkGroupSize() {
    Kernel &owner = kernel();
    owner.requiredWorkGroupSize = triple();
    require(std::ranges::count(*owner.requiredWorkGroupSize, 0) == 0, "a work-group is empty");
  }

  void readArgumentInfo(Id id) {
    Argument described{.name = text()};
    if (operands.size() >= 4) {
      described.info = {text(), number(), number(), number()};
      described.info->baseTypeName = described.info->typeName;
    }
    argumentInfos[id] = std::move(described);
  }

  void readArgumentBaseType() {
    auto described = argumentInfos.find(word());
    require(described != argumentInfos.end() && described->second.info,
            "an operand is not an ArgumentInfo with a type");
    if (!failure)
      described->second.info->baseTypeName = text();
  }

  void readArgument(ArgumentKind kind) {
    Kernel &owner = kernel();
    Argument &argument = owner.arguments.emplace_back(Argument{.ordinal = number(), .kind = kind});
    if (formOf(kind).hasDescriptor)
      argument.descriptor = descriptor();
    if (formOf(kind).hasRange) {
      argument.offset = number();
      argument.size = number();
      requireRange(argument.offset, argument.size);
    }
    if (kind == ArgumentKind::Local) {
      argument.specId = number();
      argument.elementSize = number();
      require(argument.elementSize != 0, "a local argument's elements have no size");
    }
    if (operands.empty())
      return;
    const Argument *described = find(argumentInfos, "an operand is not an ArgumentInfo");
    if (!described)
      return;
    const std::optional<ArgumentInfo> &info = described->info;
    if (spend(described->name.size() +
              (info ? info->typeName.size() + info->baseTypeName.size() : 0))) {
      argument.name = described->name;
      argument.info = info;
    }
  }

  void readImplicitArgument(const ImplicitForm &form) {
    Kernel &owner = kernel();
    ImplicitArgument argument{number(), form.property, form.storage};
    if (form.storage == ImplicitStorage::UniformBuffer)
      argument.descriptor = descriptor();
    argument.offset = number();
    owner.implicitArguments.push_back(argument);
  }

  void readImplicitArgument() {
    Kernel &owner = kernel();
    ImplicitArgument argument{number(),
                              static_cast<ArgumentProperty>(number()),
                              static_cast<ImplicitStorage>(number()),
                              descriptor(),
                              number(),
                              number(),
                              number()};
    require(static_cast<size_t>(argument.property) < propertyNames.size() &&
                argument.storage <= ImplicitStorage::StorageBuffer,
            "an implicit argument is of an unknown kind");
    owner.implicitArguments.push_back(argument);
  }

  std::optional<ModuleBufferBinding> readBinding(Op op, const BufferOps &ops) {
    const auto *found = std::ranges::find(ops, op);
    if (found == ops.end())
      return std::nullopt;
    auto kind = static_cast<ModuleBufferBinding::Kind>(found - ops.begin());
    if (kind != ModuleBufferBinding::Kind::PointerPushConstant)
      return ModuleBufferBinding{kind, descriptor()};
    uint32_t offset = number();
    requireRange(offset, deviceAddressSize);
    require(number() == deviceAddressSize, "a device address is not 8 bytes");
    return ModuleBufferBinding{kind, {}, offset};
  }

  void readMoreData(std::optional<ModuleData> &data) {
    uint32_t size = number();
    require(data.has_value(), "data is continued before it starts");
    while (!operands.empty() && !failure)
      appendHexBytes(data->bytes);
    require(!data || data->bytes.size() <= size, "data is longer than its size");
    if (spend(size))
      data->bytes.resize(size);
  }

  void readPrintfString() {
    PrintfString &string = result.printfStrings.emplace_back(PrintfString{number(), text()});
    while (!operands.empty())
      string.argumentSizes.push_back(number());
  }

  void requireRange(uint32_t offset, uint32_t size) {
    require(size <= UINT32_MAX - offset, "a value ends past 4 GiB");
  }

  /// Leaves each kernel's arguments at the index of their ordinal.
  void checkArguments(Kernel &checked, std::optional<uint32_t> declaredCount) {
    std::ranges::sort(checked.arguments, {}, &Argument::ordinal);
    bool complete = declaredCount.value_or(checked.arguments.size()) == checked.arguments.size();
    for (size_t i = 0; i < checked.arguments.size(); ++i)
      complete &= checked.arguments[i].ordinal == i;
    require(complete, "kernel " + inQuotes(checked.name) + " does not describe each argument once");
    for (const ImplicitArgument &argument : checked.implicitArguments) {
      require(argument.ordinal < checked.arguments.size(), "an implicit argument has no owner");
      requireRange(argument.offset, implicitArgumentSize);
    }
  }

  void checkConsistency() {
    for (size_t i = 0; i < result.kernels.size() && !failure; ++i)
      checkArguments(result.kernels[i], declaredArgumentCounts[i]);
    for (const PushConstant &constant : result.pushConstants)
      requireRange(constant.offset, constant.size);
    size_t variableBytes = result.variables ? result.variables->bytes.size() : 0;
    for (const Relocation &relocation : result.relocations)
      require(relocation.pointerSize <= deviceAddressSize &&
                  size_t{relocation.pointerOffset} + relocation.pointerSize <= variableBytes,
              "a relocation lies outside the program-scope variables");
    for (const NamedVariable &variable : result.namedVariables)
      require(result.variables && size_t{variable.offset} + variable.size <= variableBytes,
              "a named variable lies outside the program-scope variables");
  }

  Reflection result;
  std::optional<std::string> failure;
  std::span<const uint32_t> operands;
  size_t decodedBytes = 0;
  std::unordered_map<Id, Set> sets;
  std::unordered_map<Id, uint32_t> constants;
  std::unordered_map<Id, std::string> strings;
  std::unordered_map<Id, size_t> kernelIndices;
  std::unordered_map<Id, Argument> argumentInfos;
  std::vector<std::optional<uint32_t>> declaredArgumentCounts;
  Kernel discardedKernel;
};

} // namespace

Result<Reflection> reflect(std::span<const uint32_t> module) {
  Result<std::vector<spirv::Instruction>> instructions = spirv::parse(module);
  if (!instructions)
    return instructions.error();
  return Decoder().decode(*instructions);
}

} // namespace clast
