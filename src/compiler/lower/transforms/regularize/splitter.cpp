#include "compiler/lower/transforms/regularize/splitter.h"

#include "compiler/ir/primitives.h"
#include "compiler/ir/signatures.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::transforms {
namespace {

/// Intrinsics and primitives stand for instructions, so their types are not ours to change.
bool hasFixedSignature(const Function *function) {
  return function && (function->isIntrinsic() || ir::asPrimitive(*function));
}

std::string describe(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call ? call->getCalledOperand()->getName().str() : instruction.getOpcodeName();
}

} // namespace

Splitter::Splitter(Module &module, Diagnostics &diagnostics)
    : builder(module.getContext(), ConstantFolder(),
              IRBuilderCallbackInserter([this](Instruction *made) { inserted.push_back(made); })),
      module(module), diagnostics(diagnostics) {}

Type *Splitter::packedType(Type *type) {
  if (Shape shape = shapeOf(type); shape.part)
    return shape.count == 1 ? shape.part : ArrayType::get(shape.part, shape.count);
  if (!type->isAggregateType() && !type->isFunctionTy())
    return type;
  if (Type *known = packedTypes.lookup(type))
    return known;
  Type *packed = rebuildType(type);
  packedTypes[type] = packed;
  return packed;
}

Type *Splitter::rebuildType(Type *type) {
  SmallVector<Type *> members;
  for (Type *member : type->subtypes())
    members.push_back(packedType(member));
  if (equal(members, type->subtypes()))
    return type;
  if (auto *signature = dyn_cast<FunctionType>(type))
    return FunctionType::get(members[0], ArrayRef(members).drop_front(), signature->isVarArg());
  if (type->isArrayTy())
    return ArrayType::get(members[0], type->getArrayNumElements());
  return StructType::get(type->getContext(), members);
}

bool Splitter::changes(Type *type) { return !type->isIntegerTy(32) && packedType(type) != type; }

bool Splitter::changes(const Instruction &instruction) {
  return changes(instruction.getType()) ||
         any_of(instruction.operand_values(),
                [&](const Value *operand) { return changes(operand->getType()); });
}

Values Splitter::constantParts(Constant *constant) {
  Type *type = constant->getType();
  // Undefined parts become zero: they may be combined with defined ones.
  bool isZero = isa<UndefValue>(constant) || constant->isNullValue();
  if (Shape shape = shapeOf(type); shape.part) {
    Values result;
    for (unsigned index = 0; index < shape.count; ++index) {
      Constant *part = isZero ? nullptr : partOfConstant(constant, index);
      result.push_back(part && !isa<UndefValue>(part) ? part : Constant::getNullValue(shape.part));
    }
    return result;
  }
  Type *packed = packedType(type);
  if (isZero)
    return {Constant::getNullValue(packed)};
  SmallVector<Constant *> members;
  while (Constant *member = constant->getAggregateElement(members.size()))
    members.push_back(cast<Constant>(pack(member)));
  if (auto *array = dyn_cast<ArrayType>(packed))
    return {ConstantArray::get(array, members)};
  return {ConstantStruct::get(cast<StructType>(packed), members)};
}

Values Splitter::partsOf(Value *value) {
  if (!changes(value->getType()))
    return {value};
  if (auto *constant = dyn_cast<Constant>(value))
    return constantParts(constant);
  return parts.lookup(value);
}

Value *Splitter::pack(Value *value) {
  Values pieces = partsOf(value);
  if (pieces.size() == 1)
    return pieces[0];
  Value *packed = PoisonValue::get(packedType(value->getType()));
  for (auto [index, piece] : enumerate(pieces))
    packed = builder.CreateInsertValue(packed, piece, index);
  return packed;
}

Values Splitter::unpack(Value *packed, Type *original) {
  unsigned count = shapeOf(original).count;
  if (count <= 1)
    return {packed};
  Values pieces;
  for (unsigned index = 0; index < count; ++index)
    pieces.push_back(builder.CreateExtractValue(packed, index));
  return pieces;
}

AttributeList Splitter::keptAttributes(AttributeList attributes, FunctionType *type) {
  if (changes(type->getReturnType()))
    attributes = attributes.removeAttributesAtIndex(type->getContext(), AttributeList::ReturnIndex);
  for (auto [index, parameter] : enumerate(type->params()))
    if (changes(parameter))
      attributes = attributes.removeParamAttributes(type->getContext(), index);
  return attributes;
}

/// Moves the body to a function with the new signature. The old parameters remain in use.
Function *Splitter::replaceSignature(Function &function) {
  FunctionType *type = function.getFunctionType();
  Function *result = ir::moveBody(function, cast<FunctionType>(packedType(type)));
  result->setAttributes(keptAttributes(function.getAttributes(), type));
  if (result->isDeclaration())
    return result;

  builder.SetInsertPointPastAllocas(result);
  builder.SetCurrentDebugLocation({});
  for (auto [before, after] : zip(function.args(), result->args())) {
    if (changes(before.getType()))
      parts[&before] = unpack(&after, before.getType());
    else
      before.replaceAllUsesWith(&after);
  }
  return result;
}

Values Splitter::rewriteCall(CallInst &call) {
  Values arguments;
  for (Value *argument : call.args())
    arguments.push_back(pack(argument));
  CallInst *result = builder.CreateCall(cast<FunctionType>(packedType(call.getFunctionType())),
                                        call.getCalledOperand(), arguments);
  result->setCallingConv(call.getCallingConv());
  result->setAttributes(keptAttributes(call.getAttributes(), call.getFunctionType()));
  return unpack(result, call.getType());
}

Values Splitter::rewriteSelect(SelectInst &select) {
  Values result = partsOf(select.getTrueValue());
  for (auto [chosen, other] : zip(result, partsOf(select.getFalseValue())))
    if (chosen != other)
      chosen = builder.CreateSelect(select.getCondition(), chosen, other);
  return result;
}

std::optional<Values> Splitter::rewrite(Instruction &instruction) {
  Type *type = instruction.getType();
  if (auto *phi = dyn_cast<PHINode>(&instruction)) {
    Values phis = constantParts(Constant::getNullValue(type));
    for (Value *&part : phis)
      part = builder.CreatePHI(part->getType(), phi->getNumIncomingValues());
    return phis;
  }
  if (auto *select = dyn_cast<SelectInst>(&instruction);
      select && !select->getCondition()->getType()->isVectorTy())
    return rewriteSelect(*select);
  if (auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    return unpack(builder.CreateExtractValue(pack(extract->getOperand(0)), extract->getIndices()),
                  type);
  if (auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    Value *member = pack(insert->getInsertedValueOperand());
    return {{builder.CreateInsertValue(pack(insert->getOperand(0)), member, insert->getIndices())}};
  }
  if (isa<ReturnInst>(instruction))
    return {{builder.CreateRet(pack(instruction.getOperand(0)))}};
  if (auto *call = dyn_cast<CallInst>(&instruction);
      call && !hasFixedSignature(call->getCalledFunction()))
    return rewriteCall(*call);
  if (Values result = rewriteOperation(instruction); !result.empty())
    return result;
  return std::nullopt;
}

void Splitter::completePhi(PHINode &phi) {
  Values phis = partsOf(&phi);
  for (Use &incoming : phi.incoming_values())
    for (auto [part, value] : zip(phis, partsOf(incoming)))
      cast<PHINode>(part)->addIncoming(value, phi.getIncomingBlock(incoming));
}

/// Many results are needed only in part. Keeps the new instructions that others depend on.
void Splitter::removeUnusedParts() {
  DenseSet<Instruction *> unused;
  for (Instruction *instruction : inserted)
    if (!instruction->isTerminator() && !instruction->mayHaveSideEffects())
      unused.insert(instruction);
  std::vector<Instruction *> used;
  for (Instruction *instruction : inserted)
    if (unused.contains(instruction) && any_of(instruction->users(), [&](User *user) {
          return !unused.contains(cast<Instruction>(user));
        })) {
      unused.erase(instruction);
      used.push_back(instruction);
    }
  for (size_t next = 0; next < used.size(); ++next)
    for (Value *operand : used[next]->operand_values())
      if (auto *source = dyn_cast<Instruction>(operand); source && unused.erase(source))
        used.push_back(source);

  erase_if(inserted, [&](Instruction *instruction) { return !unused.contains(instruction); });
  for (Instruction *instruction : inserted)
    instruction->dropAllReferences();
  for (Instruction *instruction : inserted)
    instruction->eraseFromParent();
}

void Splitter::rewriteBody(Function &function) {
  std::vector<Instruction *> replaced;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&function))
    for (Instruction &instruction : *block)
      if (changes(instruction))
        replaced.push_back(&instruction);

  for (Instruction *instruction : replaced) {
    Type *type = instruction->getType();
    builder.SetInsertPoint(instruction);
    std::optional<Values> result = rewrite(*instruction);
    if (!result) {
      diagnostics.error(ir::locationOf(*instruction),
                        "'" + describe(*instruction) + "' is not supported for these types");
      if (!type->isVoidTy())
        result = partsOf(PoisonValue::get(type));
    }
    if (changes(type))
      parts[instruction] = std::move(*result);
    else if (!type->isVoidTy())
      instruction->replaceAllUsesWith(result->front());
  }

  for (Instruction *instruction : replaced)
    if (auto *phi = dyn_cast<PHINode>(instruction))
      completePhi(*phi);
  for (Instruction *instruction : replaced)
    instruction->dropAllReferences();
  for (Instruction *instruction : replaced)
    instruction->eraseFromParent();
  removeUnusedParts();
}

void Splitter::run() {
  for (Function &function : make_early_inc_range(module)) {
    bool newSignature = changes(function.getFunctionType()) && !hasFixedSignature(&function);
    if (!newSignature && none_of(instructions(function), [&](const Instruction &instruction) {
          return changes(instruction);
        }))
      continue;
    if (!function.isDeclaration())
      EliminateUnreachableBlocks(function);
    Function *target = newSignature ? replaceSignature(function) : &function;
    if (!target->isDeclaration())
      rewriteBody(*target);
    if (newSignature)
      function.eraseFromParent();
    parts.clear();
    inserted.clear();
  }
}

} // namespace clast::transforms
