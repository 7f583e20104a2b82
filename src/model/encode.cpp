#include "model/encode.h"

#include "model/instructions.h"
#include "support/text.h"

#include <algorithm>

namespace clast::reflection {
namespace {

using spirv::Id;
using spirv::Words;

class Encoder {
public:
  explicit Encoder(spirv::Builder &builder) : builder(builder) {
    builder.requireExtension("SPV_KHR_non_semantic_info");
    // Even a module without kernels has the import, which tells `reflect` that it is complete.
    importFor(Op::Kernel);
  }

  void addKernel(const Kernel &kernel, Id function) {
    Id id = add(Op::Kernel, {function, builder.string(kernel.name),
                             builder.uintConstant(static_cast<uint32_t>(kernel.arguments.size())),
                             builder.uintConstant(kernel.usesPrintf ? mayUsePrintfFlag : 0),
                             builder.string(kernel.attributes)});
    if (kernel.requiredWorkGroupSize)
      add(Op::PropertyRequiredWorkgroupSize, {id}, *kernel.requiredWorkGroupSize);
    for (const Argument &argument : kernel.arguments)
      addArgument(id, argument);
    for (const ImplicitArgument &argument : kernel.implicitArguments)
      addImplicitArgument(id, argument);
    uint32_t flags = (kernel.uniformWorkGroups ? 0 : nonUniformWorkGroupsFlag) |
                     (kernel.reachesAnyBuffer ? reachesAnyBufferFlag : 0) |
                     (kernel.mayFail ? mayFailFlag : 0) |
                     (kernel.ignoresWorkGroups ? ignoresWorkGroupsFlag : 0);
    Words properties = {flags, kernel.localMemorySize, kernel.privateMemorySize,
                        kernel.maxBufferSize};
    if (kernel.privateBufferBytes != 0)
      properties.push_back(kernel.privateBufferBytes);
    if (properties != Words(properties.size(), 0))
      add(Op::KernelProperties, {id}, properties);
    if (!kernel.variantOf.empty())
      add(Op::KernelVariant, {id, builder.string(kernel.variantOf)});
    if (kernel.checks)
      addChecks(id, *kernel.checks);
  }

  void addRange(const Reflection &reflection) {
    for (const PushConstant &constant : reflection.pushConstants)
      add(static_cast<Op>(static_cast<uint32_t>(Op::PushConstantGlobalOffset) +
                          static_cast<uint32_t>(constant.kind)),
          {}, {constant.offset, constant.size});
    const SpecConstants &ids = reflection.specConstants;
    if (ids.workGroupSize)
      add(Op::SpecConstantWorkgroupSize, {}, *ids.workGroupSize);
    if (ids.globalOffset)
      add(Op::SpecConstantGlobalOffset, {}, *ids.globalOffset);
    if (ids.workDimensions)
      add(Op::SpecConstantWorkDim, {}, {*ids.workDimensions});
    if (ids.maxSubgroupSize)
      add(Op::SpecConstantSubgroupMaxSize, {}, {*ids.maxSubgroupSize});
    if (ids.rangeHighWords)
      add(Op::SpecConstantRangeHighWords, {}, {*ids.rangeHighWords});
  }

  void addResources(const Reflection &reflection) {
    for (const LiteralSampler &sampler : reflection.literalSamplers)
      add(Op::LiteralSampler, {},
          {sampler.descriptor.set, sampler.descriptor.binding, sampler.mask});
    if (reflection.constants)
      addData(*reflection.constants, constantOps, Op::MoreConstantData);
    if (reflection.variables)
      addData(*reflection.variables, variableOps, Op::MoreVariableData);
    for (const Relocation &relocation : reflection.relocations)
      add(Op::ProgramScopeVariablePointerRelocation, {},
          {relocation.objectOffset, relocation.pointerOffset, relocation.pointerSize});
    for (const NamedVariable &variable : reflection.namedVariables)
      add(Op::NamedVariable, {builder.string(variable.name)}, {variable.offset, variable.size});
    for (const CheckedVariable &variable : reflection.checkedVariables)
      add(Op::CheckedVariable, {builder.string(variable.name)}, {variable.size});
    if (reflection.printfBuffer)
      addBuffer(reflection.printfBuffer->binding, printfOps,
                builder.uintConstant(reflection.printfBuffer->size));
    if (const auto &buffer = reflection.privateBuffer)
      add(Op::PrivateBuffer, {}, {buffer->set, buffer->binding});
    for (const PrintfString &string : reflection.printfStrings)
      add(Op::PrintfInfo, {builder.uintConstant(string.id), builder.string(string.text)},
          string.argumentSizes);
  }

private:
  Id importFor(Op op) {
    return isInClastSet(op)
               ? builder.importSet(std::string(clastSetPrefix) + std::to_string(clastSetVersion))
               : builder.importSet(std::string(clspvSetPrefix) + std::to_string(clspvSetVersion));
  }

  /// The operands are `before`, a constant for each of `numbers`, and `after`.
  Id add(Op op, spirv::Operands before, spirv::Operands numbers = {}, spirv::Operands after = {}) {
    Words operands = {importFor(op), static_cast<uint32_t>(op)};
    operands.insert(operands.end(), before.begin(), before.end());
    for (uint32_t number : numbers)
      operands.push_back(builder.uintConstant(number));
    operands.insert(operands.end(), after.begin(), after.end());
    return builder.addValue(spirv::Section::Trailer, spv::OpExtInst, builder.type(spv::OpTypeVoid),
                            operands);
  }

  Id addArgumentInfo(const Argument &argument) {
    Id name = builder.string(argument.name);
    if (!argument.info)
      return add(Op::ArgumentInfo, {name});
    const ArgumentInfo &info = *argument.info;
    Id id = add(Op::ArgumentInfo, {name, builder.string(info.typeName)},
                {info.addressQualifier, info.accessQualifier, info.typeQualifier});
    if (!info.baseTypeName.empty() && info.baseTypeName != info.typeName)
      add(Op::ArgumentBaseType, {id, builder.string(info.baseTypeName)});
    return id;
  }

  void addArgument(Id kernel, const Argument &argument) {
    const ArgumentForm &form = formOf(argument.kind);
    Words numbers = {argument.ordinal};
    if (form.hasDescriptor)
      numbers.insert(numbers.end(), {argument.descriptor.set, argument.descriptor.binding});
    if (form.hasRange)
      numbers.insert(numbers.end(), {argument.offset, argument.size});
    if (argument.kind == ArgumentKind::Local)
      numbers.insert(numbers.end(), {argument.specId, argument.elementSize});
    add(form.op, {kernel}, numbers, {addArgumentInfo(argument)});
  }

  void addImplicitArgument(Id kernel, const ImplicitArgument &argument) {
    for (const ImplicitForm &form : implicitForms) {
      if (form.property != argument.property || form.storage != argument.storage)
        continue;
      Words numbers = {argument.ordinal};
      if (form.storage == ImplicitStorage::UniformBuffer)
        numbers.insert(numbers.end(), {argument.descriptor.set, argument.descriptor.binding});
      numbers.insert(numbers.end(), {argument.offset, implicitArgumentSize});
      add(form.op, {kernel}, numbers);
      return;
    }
    add(Op::ImplicitArgument, {kernel},
        {argument.ordinal, static_cast<uint32_t>(argument.property),
         static_cast<uint32_t>(argument.storage), argument.descriptor.set,
         argument.descriptor.binding, argument.offset, argument.specId, argument.defaultValue});
  }

  void addChecks(Id kernel, const KernelChecks &checks) {
    add(Op::KernelChecks, {kernel},
        {checks.addressBits, checks.bytesPerCell, checks.variableCells});
    for (uint32_t number = 0; number < checkBuffers.size(); ++number)
      if (const std::optional<DescriptorBinding> &buffer = checks.*checkBuffers[number])
        add(Op::CheckBuffer, {kernel}, {number, buffer->set, buffer->binding});
    for (const CheckSite &site : checks.sites)
      add(Op::CheckSite, {kernel},
          {static_cast<uint32_t>(site.kind), static_cast<uint32_t>(site.access), site.bytes,
           site.alignment, site.location.line, site.location.column},
          {builder.string(site.location.file), builder.string(site.sourceLine)});
  }

  void addBuffer(const ModuleBufferBinding &binding, const BufferOps &ops, Id contents) {
    Words place = binding.kind == ModuleBufferBinding::Kind::PointerPushConstant
                      ? Words{binding.offset, deviceAddressSize}
                      : Words{binding.descriptor.set, binding.descriptor.binding};
    add(ops[static_cast<size_t>(binding.kind)], {}, place, {contents});
  }

  /// ClspvReflection's one string holds the start of the data. The rest, up to the zeros at its
  /// end, follows in strings of our own instruction.
  void addData(const ModuleData &data, const BufferOps &ops, Op continuation) {
    std::span<const uint8_t> rest = data.bytes;
    auto takeString = [&] {
      std::span<const uint8_t> part = rest.first(std::min(rest.size(), maxBytesPerString));
      rest = rest.subspan(part.size());
      return builder.string(toHex(part));
    };
    addBuffer(data.binding, ops, takeString());
    if (rest.empty())
      return;
    while (!rest.empty() && rest.back() == 0)
      rest = rest.first(rest.size() - 1);
    Words strings;
    while (!rest.empty())
      strings.push_back(takeString());
    add(continuation, {}, {static_cast<uint32_t>(data.bytes.size())}, strings);
  }

  spirv::Builder &builder;
};

} // namespace

void encode(const Reflection &reflection, std::span<const spirv::Id> entryPoints,
            spirv::Builder &builder) {
  Encoder encoder(builder);
  encoder.addResources(reflection);
  for (size_t i = 0; i < reflection.kernels.size(); ++i)
    encoder.addKernel(reflection.kernels[i], entryPoints[i]);
  encoder.addRange(reflection);
}

} // namespace clast::reflection
