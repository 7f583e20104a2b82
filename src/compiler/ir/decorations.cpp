#include "compiler/ir/decorations.h"

#include "clast/options.h"
#include "spirv/newer.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::ir {
namespace {

constexpr Availability by(std::string_view capability) { return {capability, "", noVersion}; }

/// One that attributes and flags stand for too.
constexpr DecorationInfo core(std::string_view name, uint32_t value, uint32_t minorVersion = 0) {
  return {{name, value, {"", "", spirvVersion(1, minorVersion)}}, true, false};
}

constexpr DecorationInfo binding(std::string_view name, uint32_t value,
                                 std::string_view capability) {
  return {{name, value, by(capability)}, false};
}

constexpr DecorationInfo carried[] = {
    core("Restrict", 19),
    core("Aliased", 20),
    core("Volatile", 21),
    core("Coherent", 23),
    core("NonWritable", 24),
    core("NonReadable", 25),
    core("FuncParamAttr", 38),
    core("MaxByteOffset", 45, 1),
    {{"UserSemantic", 5635, {"", "", spirvVersion(1, 4)}}, true, true, 0},
    {{"ReferencedIndirectlyINTEL", 5602, by("IndirectReferencesINTEL")}},
    {{"FPMaxErrorDecorationINTEL", 6170, by("FPMaxErrorINTEL")}},
    {{"HostAccessINTEL", 6188, by("GlobalVariableHostAccessINTEL")}, true, true, 1},
    {{"HostAccessINTEL", 6147, by("GlobalVariableDecorationsINTEL")}, true, true, 1},
    {{"CacheControlLoadINTEL", 6442, by("CacheControlsINTEL")}},
    {{"CacheControlStoreINTEL", 6443, by("CacheControlsINTEL")}},
    binding("SIMTCallINTEL", 5599, "VectorComputeINTEL"),
    binding("VectorComputeVariableINTEL", 5624, "VectorComputeINTEL"),
    binding("FuncParamIOKindINTEL", 5625, "VectorComputeINTEL"),
    binding("VectorComputeFunctionINTEL", 5626, "VectorComputeINTEL"),
    binding("StackCallINTEL", 5627, "VectorComputeINTEL"),
    binding("GlobalVariableOffsetINTEL", 5628, "VectorComputeINTEL"),
    binding("SingleElementVectorINTEL", 6085, "VectorComputeINTEL"),
    binding("VectorComputeCallableFunctionINTEL", 6087, "VectorComputeINTEL"),
    binding("MediaBlockIOINTEL", 6140, "VectorComputeINTEL"),
    binding("FunctionRoundingModeINTEL", 5822, "FunctionFloatControlINTEL"),
    binding("FunctionDenormModeINTEL", 5823, "FunctionFloatControlINTEL"),
    binding("FunctionFloatingPointModeINTEL", 6080, "FunctionFloatControlINTEL"),
};

/// The IR says these in its own way too, or the importer has applied them.
bool hasOwnForm(uint64_t decoration) {
  using namespace spv;
  return is_contained({DecorationSpecId, DecorationCPacked, DecorationBuiltIn, DecorationConstant,
                       DecorationSaturatedConversion, DecorationFPRoundingMode,
                       DecorationFPFastMathMode, DecorationLinkageAttributes,
                       DecorationNoContraction, DecorationAlignment, DecorationNoSignedWrap,
                       DecorationNoUnsignedWrap, newer::DecorationArgumentAttribute},
                      decoration);
}

/// The two ranges say how memories, loops and interfaces are built in an FPGA.
bool isDroppedHint(uint64_t decoration) {
  return is_contained({spv::DecorationRelaxedPrecision, spv::DecorationUniform}, decoration) ||
         (decoration >= 5825 && decoration <= 5944) || (decoration >= 6148 && decoration <= 6191);
}

SmallVector<Metadata *> asMetadata(LLVMContext &context, ArrayRef<uint32_t> numbers) {
  SmallVector<Metadata *> operands;
  for (uint32_t number : numbers)
    operands.push_back(
        ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number)));
  return operands;
}

SmallVector<Metadata *> entriesOf(const Metadata *list) {
  const auto *node = dyn_cast_or_null<MDNode>(list);
  return node ? SmallVector<Metadata *>(node->operands()) : SmallVector<Metadata *>();
}

const Metadata *listOf(const Value &value) {
  if (const auto *instruction = dyn_cast<Instruction>(&value))
    return instruction->getMetadata(decorationsMetadata);
  if (const auto *global = dyn_cast<GlobalObject>(&value))
    return global->getMetadata(decorationsMetadata);
  const auto *parameter = dyn_cast<Argument>(&value);
  const MDNode *lists =
      parameter ? parameter->getParent()->getMetadata(parameterDecorationsMetadata) : nullptr;
  return lists && parameter->getArgNo() < lists->getNumOperands()
             ? lists->getOperand(parameter->getArgNo()).get()
             : nullptr;
}

} // namespace

const DecorationInfo *findDecoration(uint32_t value) {
  const auto *found = std::ranges::find(carried, value, &DecorationInfo::value);
  return found == std::end(carried) ? nullptr : found;
}

bool isUnderstoodDecoration(uint32_t value) {
  return findDecoration(value) || hasOwnForm(value) || isDroppedHint(value);
}

bool isHintMode(uint32_t mode) {
  return (mode >= spv::ExecutionModeMaxWorkgroupSizeINTEL &&
          mode <= spv::ExecutionModeSchedulerTargetFmaxMhzINTEL) ||
         (mode >= 6154 && mode <= 6160) || mode == newer::ExecutionModeFPFastMathDefault ||
         (mode >= newer::ExecutionModeMaximumRegisters &&
          mode <= newer::ExecutionModeNamedMaximumRegisters);
}

std::optional<uint64_t> numberAt(const MDNode *node, unsigned index) {
  const auto *number = node && index < node->getNumOperands()
                           ? mdconst::dyn_extract_or_null<ConstantInt>(node->getOperand(index))
                           : nullptr;
  return number ? std::optional(number->getLimitedValue()) : std::nullopt;
}

MDNode *makeDecoration(LLVMContext &context, ArrayRef<uint32_t> numbers,
                       std::optional<StringRef> text) {
  SmallVector<Metadata *> operands = asMetadata(context, numbers);
  if (text)
    operands.push_back(MDString::get(context, *text));
  return MDNode::get(context, operands);
}

void addDecoration(Value &value, MDNode *decoration) {
  LLVMContext &context = value.getContext();
  SmallVector<Metadata *> entries = entriesOf(listOf(value));
  if (is_contained(entries, decoration))
    return;
  entries.push_back(decoration);
  MDNode *list = MDNode::get(context, entries);
  if (auto *instruction = dyn_cast<Instruction>(&value)) {
    instruction->setMetadata(decorationsMetadata, list);
  } else if (auto *global = dyn_cast<GlobalObject>(&value)) {
    global->setMetadata(decorationsMetadata, list);
  } else if (auto *parameter = dyn_cast<Argument>(&value)) {
    Function &function = *parameter->getParent();
    SmallVector<Metadata *> lists = entriesOf(function.getMetadata(parameterDecorationsMetadata));
    lists.resize(function.arg_size(), MDNode::get(context, {}));
    lists[parameter->getArgNo()] = list;
    function.setMetadata(parameterDecorationsMetadata, MDNode::get(context, lists));
  }
}

SmallVector<const MDNode *> decorationsOf(const Value &value) {
  SmallVector<const MDNode *> decorations;
  for (const Metadata *entry : entriesOf(listOf(value)))
    if (const auto *decoration = dyn_cast_or_null<MDNode>(entry); numberAt(decoration, 0))
      decorations.push_back(decoration);
  return decorations;
}

void addExecutionMode(Function &kernel, ArrayRef<uint32_t> numbers) {
  SmallVector<Metadata *> operands = asMetadata(kernel.getContext(), numbers);
  operands.insert(operands.begin(), ConstantAsMetadata::get(&kernel));
  kernel.getParent()
      ->getOrInsertNamedMetadata("spirv.ExecutionMode")
      ->addOperand(MDNode::get(kernel.getContext(), operands));
}

} // namespace clast::ir
