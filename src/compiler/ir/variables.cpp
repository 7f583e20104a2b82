#include "compiler/ir/variables.h"

#include "compiler/ir/primitives.h"

#include <llvm/IR/Module.h>

#include <array>

using namespace llvm;

namespace clast::ir {
namespace {

constexpr StringLiteral metadataName = "clast.variable";
constexpr uint32_t noSpecId = ~0U;
constexpr std::array flagMembers = {&VariableInfo::isWordBlock, &VariableInfo::aliased,
                                    &VariableInfo::restricted,  &VariableInfo::nonWritable,
                                    &VariableInfo::nonReadable, &VariableInfo::coherent,
                                    &VariableInfo::isVolatile};

/// Device pointers have no further use for address spaces, so these stand for a `DeviceAccess`.
constexpr std::array<unsigned, 4> accessSpaces = {Global, Generic, Generic + 1, Constant};

} // namespace

GlobalVariable *createVariable(Module &module, Type *type, const VariableInfo &info,
                               const Twine &name) {
  auto *variable = new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr,
                                      name, nullptr, GlobalValue::NotThreadLocal, Private);
  setVariableInfo(*variable, info);
  return variable;
}

void setVariableInfo(GlobalVariable &variable, const VariableInfo &info) {
  uint32_t flags = 0;
  for (auto [bit, member] : enumerate(flagMembers))
    flags |= static_cast<uint32_t>(info.*member) << bit;
  std::array<uint32_t, 5> fields = {info.storage, info.descriptor.set, info.descriptor.binding,
                                    info.lengthSpecId.value_or(noSpecId), flags};
  LLVMContext &context = variable.getContext();
  variable.setMetadata(
      metadataName,
      MDNode::get(context, ConstantAsMetadata::get(ConstantDataArray::get(context, fields))));
}

std::optional<VariableInfo> variableInfo(const GlobalVariable &variable) {
  const MDNode *node = variable.getMetadata(metadataName);
  if (!node)
    return std::nullopt;
  const auto *fields = mdconst::extract<ConstantDataArray>(node->getOperand(0));
  auto field = [&](unsigned index) -> uint32_t { return fields->getElementAsInteger(index); };
  VariableInfo info = {static_cast<spv::StorageClass>(field(0)), {field(1), field(2)}};
  if (field(3) != noSpecId)
    info.lengthSpecId = field(3);
  for (auto [bit, member] : enumerate(flagMembers))
    info.*member = (field(4) >> bit & 1) != 0;
  return info;
}

Value *emitElement(IRBuilderBase &builder, Value *variable, Value *index) {
  SmallVector<Value *, 2> arguments = {variable};
  if (index)
    arguments.push_back(index);
  return emitPrimitive(builder, {Primitive::Element}, builder.getPtrTy(), arguments);
}

const Value *privateVariableAt(const Value *address) {
  if (!isPrimitive(*address, Primitive::Element))
    return nullptr;
  const Value *variable = cast<CallInst>(address)->getArgOperand(0);
  const auto *global = dyn_cast<GlobalVariable>(variable);
  bool isPrivate =
      !global || variableInfo(*global).value_or(VariableInfo()).storage == spv::StorageClassPrivate;
  return isPrivate ? variable : nullptr;
}

Value *emitDevicePointer(IRBuilderBase &builder, Value *address, DeviceAccess access) {
  return builder.CreateIntToPtr(address,
                                builder.getPtrTy(accessSpaces[static_cast<size_t>(access)]));
}

DeviceAccess deviceAccessOf(const Value &pointer) {
  const unsigned space = pointer.getType()->getPointerAddressSpace();
  return static_cast<DeviceAccess>(find(accessSpaces, space) - accessSpaces.begin());
}

AllocaInst *createAlloca(Function &function, Type *type) {
  return new AllocaInst(type, Private, "", function.getEntryBlock().begin());
}

} // namespace clast::ir
