#include "clast/options.h"
#include "compiler/import/spirv/state.h"
#include "compiler/ir/types.h"

#include <llvm/Analysis/ConstantFolding.h>

using namespace llvm;

namespace clast::reader {
namespace {

std::optional<uint64_t> specialization(const State &state, const Op &op) {
  std::optional<uint32_t> id = state.index.decoration(op.result, spv::DecorationSpecId);
  if (!id || !op.info->name.starts_with("Spec") || !state.options.specConstants.contains(*id))
    return std::nullopt;
  return state.options.specConstants.at(*id);
}

Constant *number(State &state, const Op &op) {
  Type *type = state.type(op.type);
  require(type->isIntegerTy() || type->isFloatingPointTy(), "a number type is expected");
  unsigned width = type->getScalarSizeInBits();
  require(op.size() == divideCeil(width, 32), "a literal does not have the size of its type");
  std::optional<uint64_t> chosen = specialization(state, op);
  APInt bits = chosen ? APInt(64, *chosen).zextOrTrunc(width) : integerLiteral(op.operands, width);
  if (type->isIntegerTy())
    return ConstantInt::get(type, bits);
  return ConstantFP::get(type, APFloat(type->getFltSemantics(), bits));
}

Constant *composite(State &state, const Op &op) {
  Type *type = state.sizedType(op.type);
  SmallVector<Constant *> members;
  for (Id member : op.operands) {
    Type *expected = GetElementPtrInst::getTypeAtIndex(type, members.size());
    members.push_back(state.constant(member));
    require(members.back()->getType() == expected, "a constituent has the wrong type");
  }
  const char *wrongCount = "the number of constituents is wrong";
  if (auto *record = dyn_cast<StructType>(type)) {
    require(members.size() == record->getNumElements(), wrongCount);
    return ConstantStruct::get(record, members);
  }
  if (auto *array = dyn_cast<ArrayType>(type)) {
    require(members.size() == array->getNumElements(), wrongCount);
    return ConstantArray::get(array, members);
  }
  auto *vector = dyn_cast<FixedVectorType>(type);
  require(vector && members.size() == vector->getNumElements(), wrongCount);
  return ConstantVector::get(members);
}

/// Reads the operation into a function of its own, and folds what it becomes.
Constant *evaluate(State &state, const Op &op) {
  Op inner = op;
  inner.opcode = static_cast<spv::Op>(op[0] & spv::OpCodeMask);
  inner.info = ir::findInstruction(inner.opcode);
  inner.operands = op.from(1);
  require(inner.info && inner.info->hasType && !StringRef(inner.info->name).contains("Variable") &&
              !StringRef(inner.info->name).ends_with("INTEL"),
          "OpSpecConstantOp names no operation");

  Function *scratch = Function::Create(FunctionType::get(state.builder.getVoidTy(), false),
                                       GlobalValue::InternalLinkage, "", state.module);
  BasicBlock *block = BasicBlock::Create(state.context, "", scratch);
  state.builder.SetInsertPoint(block);
  Value *result = nullptr;
  for (auto read : {readArithmetic, readComposite, readMemory})
    if (!result)
      result = read(state, inner);
  require(result != nullptr, "this operation is not allowed in a constant");
  for (Instruction &step : *block) {
    Constant *folded = ConstantFoldInstruction(&step, state.module.getDataLayout());
    if (!folded)
      throw Refusal("the value of this constant is not known before the program runs");
    step.replaceAllUsesWith(folded);
    if (&step == result)
      result = folded;
  }
  state.builder.ClearInsertionPoint();
  scratch->eraseFromParent();
  return cast<Constant>(result);
}

Constant *nullValue(State &state, const Op &op) {
  Type *type = state.sizedType(op.type);
  auto *handle = dyn_cast<TargetExtType>(type);
  require(!handle || handle->hasProperty(TargetExtType::HasZeroInit), "this type has no null");
  return Constant::getNullValue(type);
}

/// As in the IR of OpenCL C++, it is the address of a variable with the three operands.
Constant *pipeStorage(State &state, const Op &op) {
  Type *word = state.builder.getInt32Ty();
  StructType *type = StructType::getTypeByName(state.context, ir::pipeStorageName);
  if (!type || !equal(type->elements(), std::array{word, word, word}))
    type = StructType::create(ir::pipeStorageName, word, word, word);
  Constant *value =
      ConstantStruct::get(type, state.builder.getInt32(op[0]), state.builder.getInt32(op[1]),
                          state.builder.getInt32(op[2]));
  return new GlobalVariable(state.module, type, false, GlobalValue::InternalLinkage, value,
                            "pipe_storage", nullptr, GlobalValue::NotThreadLocal, ir::Global);
}

/// The Khronos translator writes LLVM's lists of constructors and of used globals as they are.
bool isListOfLlvm(StringRef name) {
  return name.starts_with("llvm.global_") || name == "llvm.used" || name == "llvm.compiler.used";
}

void readHostAccess(const Index &index, Id id, GlobalVariable &variable) {
  // Intel's two extensions have different numbers for it, both newer than Debian's headers.
  constexpr uint32_t hostAccess[] = {6147, 6188};
  for (const Decoration &decoration : index.decorationsOf(id)) {
    if (!is_contained(hostAccess, decoration.kind))
      continue;
    require(decoration.operands.size() >= 2 && variable.getAddressSpace() == ir::Global,
            "HostAccessINTEL needs a global variable and a name");
    variable.addAttribute(ir::hostNameAttribute, spirv::readString(decoration.operands.subspan(1)));
    variable.setConstant(false);
    variable.setExternallyInitialized(true);
  }
}

} // namespace

APInt integerLiteral(Words words, unsigned bits) {
  APInt value(alignTo(bits, 32), 0);
  for (unsigned offset = 0; offset < bits; offset += 32)
    value.insertBits(words[offset / 32], offset, 32);
  return value.trunc(bits);
}

Constant *readConstant(State &state, const Op &op) {
  switch (op.opcode) {
  case spv::OpConstantTrue:
  case spv::OpSpecConstantTrue:
    return state.builder.getInt1(specialization(state, op).value_or(1) != 0);
  case spv::OpConstantFalse:
  case spv::OpSpecConstantFalse:
    return state.builder.getInt1(specialization(state, op).value_or(0) != 0);
  case spv::OpConstant:
  case spv::OpSpecConstant: return number(state, op);
  case spv::OpConstantComposite:
  case spv::OpSpecConstantComposite: return composite(state, op);
  case spv::OpSpecConstantOp: return evaluate(state, op);
  case spv::OpConstantNull: return nullValue(state, op);
  case spv::OpConstantPipeStorage: return pipeStorage(state, op);
  case spv::OpUndef: return UndefValue::get(state.sizedType(op.type));
  default: return nullptr;
  }
}

void claimName(GlobalValue &global, const std::string &name) {
  if (GlobalValue *other = global.getParent()->getNamedValue(name); other && other != &global) {
    // Some producers export a kernel's body under the name of its entry point.
    auto *kernel = dyn_cast<Function>(&global);
    if (kernel && ir::isKernel(*kernel) && !other->isDeclaration())
      other->setLinkage(GlobalValue::InternalLinkage);
    if (other->hasLocalLinkage())
      other->setName(name + ".local");
  }
  global.setName(name);
}

void applyLinkage(State &state, Id id, GlobalValue &global) {
  std::optional<Linkage> linkage = state.index.linkageOf(id);
  if (!linkage || linkage->name.empty()) {
    global.setLinkage(GlobalValue::InternalLinkage);
    std::string name = state.index.nameOf(id);
    if (!name.starts_with("llvm.") && !name.starts_with("clast."))
      global.setName(name);
    return;
  }
  global.setLinkage(linkage->type == spv::LinkageTypeLinkOnceODR ? GlobalValue::LinkOnceODRLinkage
                                                                 : GlobalValue::ExternalLinkage);
  // An intrinsic that the producer did not know is imported.
  require(!linkage->name.starts_with("llvm.") || linkage->type == spv::LinkageTypeImport ||
              (isa<GlobalVariable>(global) && isListOfLlvm(linkage->name)),
          "a name is reserved");
  claimName(global, linkage->name);
}

std::pair<Type *, Id> contentsOf(const State &state, const Op &variable) {
  const bool isTyped = variable.opcode == spv::OpVariable;
  const size_t initializer = isTyped ? 1 : 2;
  return {state.sizedType(isTyped ? state.index.pointeeOf(variable.type) : variable[1]),
          variable.size() > initializer ? variable[initializer] : 0};
}

Id literalSamplerIn(const Index &index, Id pointer) {
  const Op &variable = index.definition(pointer);
  return variable.opcode == spv::OpVariable && variable.size() > 1 &&
                 variable[0] == spv::StorageClassUniformConstant &&
                 index.definition(variable[1]).opcode == spv::OpConstantSampler
             ? variable[1]
             : 0;
}

void readGlobalVariable(State &state, const Op &op) {
  const Index &index = state.index;
  const auto [type, initializer] = contentsOf(state, op);
  if (literalSamplerIn(index, op.result) != 0) {
    if (index.linkageOf(op.result))
      throw Refusal("a sampler that other modules can use is not supported");
    return;
  }
  // The Khronos translator gives a Private variable a pointer type of Function. It and LLVM's back
  // end also write Generic variables.
  const uint32_t storage = op[0] == spv::StorageClassPrivate ? spv::StorageClassFunction : op[0];
  require(state.type(op.type)->isPointerTy() &&
              is_contained({op[0], storage}, index.definition(op.type)[0]) &&
              op[0] != spv::StorageClassFunction,
          "a variable has the wrong storage class");
  unsigned space = state.type(op.type)->getPointerAddressSpace();
  bool isConstant = space == ir::Constant || op[0] == spv::StorageClassInput ||
                    (initializer != 0 && index.isDecorated(op.result, spv::DecorationConstant));
  auto *variable = new GlobalVariable(state.module, type, isConstant, GlobalValue::ExternalLinkage,
                                      nullptr, "", nullptr, GlobalValue::NotThreadLocal, space);
  state.define(op, variable);

  if (std::optional<uint32_t> builtIn = index.decoration(op.result, spv::DecorationBuiltIn)) {
    const ir::Enumerant *known = ir::findBuiltIn(*builtIn);
    require(known != nullptr, "a built-in variable is unknown");
    variable->setName("__spirv_BuiltIn" + Twine(known->name));
    return;
  }
  applyLinkage(state, op.result, *variable);
  std::optional<Linkage> linkage = index.linkageOf(op.result);
  keepDecorations(state, op.result, *variable);
  if (initializer != 0)
    variable->setInitializer(cast<Constant>(state.value(initializer, type)));
  else if (!linkage || linkage->type != spv::LinkageTypeImport)
    variable->setInitializer(space == ir::Local || type->isTargetExtTy()
                                 ? UndefValue::get(type)
                                 : Constant::getNullValue(type));
  variable->setAlignment(alignmentOf(state, op.result, type));
  readHostAccess(index, op.result, *variable);
  if (isListOfLlvm(variable->getName()))
    variable->setLinkage(GlobalValue::AppendingLinkage);
}

} // namespace clast::reader
