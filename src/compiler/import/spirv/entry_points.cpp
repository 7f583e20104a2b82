#include "compiler/import/spirv/state.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/decorations.h"
#include "compiler/ir/kernel_arguments.h"
#include "compiler/ir/types.h"
#include "spirv/newer.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace clast::reader {
namespace {

/// A list that the producer kept from the source; empty unless it has an entry for each argument.
SmallVector<std::string> recordedList(const Index &index, StringRef kind, const Function &kernel) {
  std::string prefix = ir::argumentListPrefix(kind, kernel.getName());
  for (StringRef text : index.strings) {
    if (!text.consume_front(prefix))
      continue;
    SmallVector<std::string> entries(1);
    // Commas between template arguments do not end an entry.
    int depth = 0;
    for (char character : text) {
      depth += (character == '<') - (character == '>');
      if (character == ',' && depth == 0)
        entries.emplace_back();
      else
        entries.back() += character;
    }
    entries.pop_back();
    if (entries.size() == kernel.arg_size())
      return entries;
  }
  return {};
}

void describeArguments(State &state, const Op &function, Function &kernel) {
  SmallVector<std::string> types = recordedList(state.index, "kernel_arg_type", kernel);
  SmallVector<std::string> qualifiers = recordedList(state.index, "kernel_arg_type_qual", kernel);
  SmallVector<ir::ArgumentSpelling> spellings(kernel.arg_size());
  Words parameterTypes = state.index.definition(function[1]).from(1);
  for (auto [index, spelling, argument] : enumerate(spellings, kernel.args())) {
    if (argument.getType()->isPointerTy() && !argument.hasByValAttr())
      spelling.baseType = ir::nameOfType(state.pointeeOfType(parameterTypes[index])) + "*";
    spelling.type = types.empty() ? spelling.baseType : types[index];
    if (!qualifiers.empty())
      spelling.qualifiers = qualifiers[index];
  }
  ir::completeArgumentMetadata(kernel, spellings);
}

void applyExecutionMode(State &state, const Op &mode, Function &kernel) {
  auto numbers = [&](StringRef kind, unsigned count) {
    SmallVector<Metadata *, 3> operands;
    for (unsigned index = 2; index < 2 + count; ++index) {
      uint32_t value =
          mode.opcode == spv::OpExecutionModeId ? state.constantInteger(mode[index]) : mode[index];
      require(value != 0, "a size is zero");
      operands.push_back(ConstantAsMetadata::get(state.builder.getInt32(value)));
    }
    kernel.setMetadata(kind, MDNode::get(state.context, operands));
  };
  auto addWithLiteral = [&](spv::ExecutionMode kind) {
    ir::addExecutionMode(kernel, {kind, static_cast<uint32_t>(state.constantInteger(mode[2]))});
  };
  switch (mode[1]) {
  case spv::ExecutionModeLocalSize:
  case spv::ExecutionModeLocalSizeId: return numbers("reqd_work_group_size", 3);
  case spv::ExecutionModeLocalSizeHint:
  case spv::ExecutionModeLocalSizeHintId: return numbers("work_group_size_hint", 3);
  case spv::ExecutionModeSubgroupSize: return numbers("intel_reqd_sub_group_size", 1);
  // The reader has applied this one to the instructions.
  case spv::ExecutionModeContractionOff: return;
  case spv::ExecutionModeInitializer:
    require(kernel.arg_empty(), "an initializer has parameters");
    return appendToGlobalCtors(state.module, &kernel, UINT16_MAX);
  case spv::ExecutionModeVecTypeHint: {
    Type *type = ir::typeFromVectorHint(state.context, mode[2]);
    require(type != nullptr, "a vector type hint is unknown");
    Metadata *isSigned =
        ConstantAsMetadata::get(state.builder.getInt32(type->isIntOrIntVectorTy()));
    return kernel.setMetadata(
        "vec_type_hint",
        MDNode::get(state.context, {ConstantAsMetadata::get(PoisonValue::get(type)), isSigned}));
  }
  default:
    if (mode.opcode == spv::OpExecutionMode)
      ir::addExecutionMode(kernel, {&mode.operands[1], mode.size() - 1});
    else if (mode[1] == newer::ExecutionModeMaximumRegistersId)
      addWithLiteral(newer::ExecutionModeMaximumRegisters);
    else if (mode[1] == spv::ExecutionModeSubgroupsPerWorkgroupId)
      addWithLiteral(spv::ExecutionModeSubgroupsPerWorkgroup);
    else if (!ir::isHintMode(mode[1]))
      throw Refusal("the execution mode " + std::to_string(mode[1]) + " is not supported");
  }
}

/// For a function that is called, exported or the entry point of several names.
Function *wrap(Function &body) {
  Function *kernel =
      Function::Create(body.getFunctionType(), GlobalValue::ExternalLinkage, "", body.getParent());
  kernel->setAttributes(body.getAttributes());
  for (auto [outer, inner] : zip(kernel->args(), body.args()))
    outer.setName(inner.getName());
  IRBuilder<> builder(BasicBlock::Create(body.getContext(), "", kernel));
  ir::emitCall(builder, &body, SmallVector<Value *>(make_pointer_range(kernel->args())));
  builder.CreateRetVoid();
  return kernel;
}

/// Some producers wrap every kernel, and name only the parameters of the wrapped function.
void inheritParameterNames(Function &kernel) {
  auto *call = dyn_cast<CallInst>(&kernel.getEntryBlock().front());
  if (kernel.size() != 1 || !call || !call->getCalledFunction() ||
      call->arg_size() != kernel.arg_size())
    return;
  for (auto [outer, passed, inner] :
       zip(kernel.args(), call->args(), call->getCalledFunction()->args()))
    if (!outer.hasName() && passed == &outer)
      outer.setName(inner.getName());
}

} // namespace

void readEntryPoints(State &state) {
  const Index &index = state.index;
  std::unordered_map<Id, unsigned> namesOfFunction;
  std::unordered_map<Id, std::vector<const Op *>> modesOfFunction;
  for (const Op *entry : index.entryPoints)
    ++namesOfFunction[(*entry)[1]];
  for (const Op *mode : index.executionModes)
    modesOfFunction[(*mode)[0]].push_back(mode);

  StringSet<> taken;
  for (const Op *entry : index.entryPoints) {
    state.current = entry;
    Id id = (*entry)[1];
    std::string name = spirv::readString(entry->from(2));
    require((*entry)[0] == spv::ExecutionModelKernel, "an entry point is not a kernel");
    require(taken.insert(name).second, "two entry points have the same name");
    auto *kernel = dyn_cast_or_null<Function>(state.lookup(id));
    require(kernel && !kernel->isDeclaration() && kernel->getReturnType()->isVoidTy(),
            "an entry point must be a defined function without a result");
    if (!ir::callsTo(*kernel).empty() || namesOfFunction[id] > 1)
      kernel = wrap(*kernel);
    kernel->setCallingConv(CallingConv::SPIR_KERNEL);
    kernel->setLinkage(GlobalValue::ExternalLinkage);
    require(!name.empty() && !name.starts_with("llvm."), "a name is empty or reserved");
    claimName(*kernel, name);
    require(kernel->getName() == name, "an entry point has the name of an import");
    inheritParameterNames(*kernel);
    describeArguments(state, index.definition(id), *kernel);
    for (const Op *mode : modesOfFunction[id]) {
      state.current = mode;
      applyExecutionMode(state, *mode, *kernel);
    }
  }
}

} // namespace clast::reader
