#include "compiler/lower/vulkan/checks/extents.h"

#include "compiler/ir/conventions.h"
#include "compiler/lower/vulkan/memory/offset_units.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace clast::checks {
namespace {

constexpr StringLiteral indexMetadata = "clast.checked";
/// A position says this much about an address, as every object starts at such a multiple.
constexpr uint64_t largestAlignment = 16;

std::optional<uint64_t> sizeOfVariable(const Value &value, const DataLayout &layout) {
  if (const auto *variable = dyn_cast<AllocaInst>(&value))
    return variable->getAllocationSize(layout);
  if (const auto *variable = dyn_cast<GlobalVariable>(&value))
    return variable->getValueType()->isSized() ? layout.getTypeAllocSize(variable->getValueType())
                                               : uint64_t{0};
  if (const auto *parameter = dyn_cast<llvm::Argument>(&value);
      parameter && parameter->hasByValAttr())
    return layout.getTypeAllocSize(parameter->getParamByValType());
  return std::nullopt;
}

/// Clang puts a function's name before that of a static variable, and LLVM adds endings to both.
std::string sourceNameOf(const Value &variable) {
  const std::string name = demangle(variable.getName());
  StringRef rest = name;
  if (variable.getType()->getPointerAddressSpace() == ir::Private)
    return rest.split('.').first.str();
  if (auto [front, last] = rest.rsplit('.'); !last.empty() && all_of(last, isDigit))
    rest = front;
  return rest.substr(rest.find_last_of(".:") + 1).str();
}

uint32_t indexOfVariable(Value &variable, uint64_t size, Reflection &reflection) {
  auto *global = dyn_cast<GlobalVariable>(&variable);
  auto *local = dyn_cast<AllocaInst>(&variable);
  if (const MDNode *known = global  ? global->getMetadata(indexMetadata)
                            : local ? local->getMetadata(indexMetadata)
                                    : nullptr)
    return mdconst::extract<ConstantInt>(known->getOperand(0))->getZExtValue();
  const uint32_t index = reflection.checkedVariables.size();
  reflection.checkedVariables.push_back({sourceNameOf(variable), static_cast<uint32_t>(size)});
  LLVMContext &context = variable.getContext();
  MDNode *node = MDNode::get(
      context, ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), index)));
  if (global)
    global->setMetadata(indexMetadata, node);
  else if (local)
    local->setMetadata(indexMetadata, node);
  return index;
}

const DataLayout &layoutOf(const Value &variable) {
  if (const auto *parameter = dyn_cast<llvm::Argument>(&variable))
    return parameter->getParent()->getDataLayout();
  const auto *global = dyn_cast<GlobalVariable>(&variable);
  return global ? global->getDataLayout() : cast<Instruction>(variable).getDataLayout();
}

Value *emitSum(IRBuilderBase &builder, Value *left, Value *right) {
  if (match(left, m_Zero()))
    return right;
  return match(right, m_Zero()) ? left : builder.CreateAdd(left, right);
}

/// The terms of a position that may be no multiple of the alignment. Few of those vary in a loop.
Value *emitOddTerms(IRBuilderBase &builder, Value *position, Align alignment, unsigned depth = 0) {
  constexpr unsigned deepest = 6;
  const DataLayout &layout = builder.GetInsertBlock()->getDataLayout();
  if (computeKnownBits(position, layout).countMinTrailingZeros() >= Log2(alignment))
    return Constant::getNullValue(position->getType());
  Value *left = nullptr;
  Value *right = nullptr;
  if (depth == deepest || !match(position, m_Add(m_Value(left), m_Value(right))))
    return position;
  left = emitOddTerms(builder, left, alignment, depth + 1);
  return emitSum(builder, left, emitOddTerms(builder, right, alignment, depth + 1));
}

} // namespace

Extent Extent::unpack(IRBuilderBase &builder, Value *vector) {
  return {builder.CreateExtractElement(vector, uint64_t{0}),
          builder.CreateExtractElement(vector, 1),
          builder.CreateTrunc(builder.CreateExtractElement(vector, 2), builder.getInt32Ty())};
}

Value *Extent::pack(IRBuilderBase &builder) const {
  Value *vector = PoisonValue::get(FixedVectorType::get(size->getType(), 3));
  vector = builder.CreateInsertElement(vector, position, uint64_t{0});
  vector = builder.CreateInsertElement(vector, size, 1);
  return builder.CreateInsertElement(vector, builder.CreateZExt(object, size->getType()), 2);
}

Extent emitChoice(IRBuilderBase &builder, Value *condition, const Extent &ifTrue,
                  const Extent &ifFalse) {
  auto choose = [&](Value *first, Value *second) {
    return first == second ? first : builder.CreateSelect(condition, first, second);
  };
  return {choose(ifTrue.position, ifFalse.position), choose(ifTrue.size, ifFalse.size),
          choose(ifTrue.object, ifFalse.object)};
}

Extent emitArgumentExtent(IRBuilderBase &builder, const llvm::Argument &parameter) {
  IntegerType *type = positionType(builder);
  const bool isLocal = parameter.getType()->getPointerAddressSpace() == ir::Local;
  auto read = [&](ArgumentProperty low, ArgumentProperty high) {
    auto word = [&](ArgumentProperty property) {
      return builder.CreateZExt(ir::emitArgumentProperty(builder, property, parameter.getArgNo()),
                                type);
    };
    Value *lowWord = word(low);
    return isLocal || type->getBitWidth() == 32
               ? lowWord
               : builder.CreateOr(lowWord, builder.CreateShl(word(high), 32));
  };
  using enum ArgumentProperty;
  return {isLocal ? ConstantInt::get(type, 0) : read(ExtentOffsetLow, ExtentOffsetHigh),
          read(ExtentSizeLow, ExtentSizeHigh),
          builder.getInt32(objectWord(ObjectKind::Argument, parameter.getArgNo()))};
}

Extent extentOfVariable(Value &variable, Reflection &reflection) {
  const DataLayout &layout = layoutOf(variable);
  IntegerType *type = layout.getIntPtrType(variable.getContext());
  // One of variable size is refused in any case.
  const uint64_t size = sizeOfVariable(variable, layout).value_or(type->getBitMask());
  const uint32_t index = indexOfVariable(variable, size, reflection);
  return {ConstantInt::get(type, 0), ConstantInt::get(type, size, false, true),
          ConstantInt::get(Type::getInt32Ty(variable.getContext()),
                           objectWord(ObjectKind::Variable, index))};
}

Value *emitFits(IRBuilderBase &builder, const Extent &extent, Value *bytes, Align alignment) {
  Type *type = extent.size->getType();
  Value *zero = ConstantInt::get(type, 0);
  bytes = builder.CreateZExtOrTrunc(bytes, type);
  // One comparison with a limit is all that varies with the position.
  Value *last = builder.CreateSub(bytes, ConstantInt::get(type, 1));
  Value *hasRoom = builder.CreateICmpUGT(extent.size, last);
  alignment = std::min(alignment, Align(largestAlignment));
  if (Value *odd = emitOddTerms(builder, extent.position, alignment); odd != zero)
    hasRoom = builder.CreateAnd(builder.CreateIsNull(builder.CreateAnd(odd, alignment.value() - 1)),
                                hasRoom);
  Value *limit = builder.CreateSelect(hasRoom, builder.CreateSub(extent.size, last), zero);
  Value *fits = builder.CreateICmpULT(extent.position, limit);
  return isa<Constant>(bytes) ? fits : builder.CreateOr(fits, builder.CreateIsNull(bytes));
}

bool surelyFits(Value *pointer, uint64_t bytes, Align alignment, const DataLayout &layout) {
  APInt offset(layout.getIndexTypeSizeInBits(pointer->getType()), 0);
  const Value *base = pointer->stripAndAccumulateConstantOffsets(layout, offset, true);
  const std::optional<uint64_t> size = sizeOfVariable(*base, layout);
  return size && bytes <= *size && offset.ule(*size - bytes) &&
         isAligned(std::min(alignment, Align(largestAlignment)), offset.getZExtValue());
}

Instruction *makeConditional(Instruction &access, Value *condition, bool otherwise) {
  BasicBlock *skipping = access.getParent();
  Instruction *taken = nullptr;
  Instruction *other = nullptr;
  if (otherwise) {
    SplitBlockAndInsertIfThenElse(condition, access.getIterator(), &taken, &other);
    skipping = other->getParent();
  } else {
    taken = SplitBlockAndInsertIfThen(condition, access.getIterator(), /*Unreachable=*/false);
  }
  BasicBlock *after = access.getParent();
  access.moveBefore(taken->getIterator());
  auto join = [&](Instruction &value) {
    PHINode *result = PHINode::Create(value.getType(), 2, "", after->begin());
    value.replaceAllUsesWith(result);
    result->addIncoming(&value, taken->getParent());
    result->addIncoming(Constant::getNullValue(value.getType()), skipping);
  };
  // The pair of an exchange is taken apart where it is made.
  if (isa<AtomicCmpXchgInst>(access) && all_of(access.users(), IsaPred<ExtractValueInst>)) {
    for (User *user : access.users()) {
      cast<Instruction>(user)->moveBefore(taken->getIterator());
      join(*cast<Instruction>(user));
    }
  } else if (!access.use_empty()) {
    join(access);
  }
  return other;
}

Extent emitQuestions(IRBuilderBase &builder, Value *pointer) {
  Type *type = positionType(builder);
  return {emitStep(builder, Step::Position, type, pointer),
          emitStep(builder, Step::Size, type, pointer),
          emitStep(builder, Step::Object, builder.getInt32Ty(), pointer)};
}

Extent Extents::of(Value *pointer) {
  if (auto found = known.find(pointer); found != known.end())
    return {found->second[0], found->second[1], found->second[2]};
  const Extent extent = derive(pointer);
  known[pointer] = {extent.position, extent.size, extent.object};
  return extent;
}

BasicBlock::iterator Extents::placeAfter(Value *pointer) const {
  auto *instruction = dyn_cast<Instruction>(pointer);
  return instruction ? *instruction->getInsertionPointAfterDef()
                     : function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

bool Extents::endsTrail(const Value *pointer) const {
  if (const auto *parameter = dyn_cast<llvm::Argument>(pointer))
    return !ir::isKernel(function) && !parameter->hasByValAttr();
  return isa<Instruction>(pointer) && !isa<AllocaInst, GetElementPtrInst, AddrSpaceCastInst,
                                           BitCastInst, FreezeInst, PHINode, SelectInst>(pointer);
}

Extent Extents::ask(Value *pointer) {
  IRBuilder<> builder(&*placeAfter(pointer));
  if (!isFinal || isa<llvm::Argument>(pointer))
    return emitQuestions(builder, pointer);
  Type *triple = FixedVectorType::get(positionType(builder), 3);
  return Extent::unpack(builder, emitStep(builder, Step::Lookup, triple, pointer));
}

Extent Extents::ofConstant(Constant &pointer) {
  const DataLayout &layout = function.getDataLayout();
  IntegerType *type = layout.getIntPtrType(pointer.getContext());
  APInt offset(type->getBitWidth(), 0);
  Value *base = pointer.stripAndAccumulateConstantOffsets(layout, offset, true);
  Extent extent = {
      nullptr, ConstantInt::get(type, 0),
      ConstantInt::get(
          Type::getInt32Ty(pointer.getContext()),
          objectWord(isa<ConstantPointerNull>(base) ? ObjectKind::Null : ObjectKind::Unknown))};
  if (isa<GlobalVariable>(base))
    extent = extentOfVariable(*base, reflection);
  else if (isa<ConstantExpr>(base))
    return ask(&pointer);
  extent.position = ConstantInt::get(type, offset);
  return extent;
}

Extent Extents::ofPhi(PHINode &phi) {
  IRBuilder<> builder(&phi);
  const std::array<PHINode *, 3> parts = {builder.CreatePHI(positionType(builder), 0),
                                          builder.CreatePHI(positionType(builder), 0),
                                          builder.CreatePHI(builder.getInt32Ty(), 0)};
  known[&phi] = {parts[0], parts[1], parts[2]};
  append_range(phis, parts);
  // Known bits are asked of them only once they have all of their inputs.
  for (auto [value, source] : zip(phi.incoming_values(), phi.blocks())) {
    const Extent incoming = of(value);
    parts[0]->addIncoming(incoming.position, source);
    parts[1]->addIncoming(incoming.size, source);
    parts[2]->addIncoming(incoming.object, source);
  }
  return {parts[0], parts[1], parts[2]};
}

Extent Extents::derive(Value *pointer) {
  if (endsTrail(pointer))
    return ask(pointer);
  if (auto *constant = dyn_cast<Constant>(pointer))
    return ofConstant(*constant);
  if (auto *phi = dyn_cast<PHINode>(pointer))
    return ofPhi(*phi);
  auto *parameter = dyn_cast<llvm::Argument>(pointer);
  if (isa<AllocaInst>(pointer) || (parameter && parameter->hasByValAttr()))
    return extentOfVariable(*pointer, reflection);
  if (parameter) {
    IRBuilder<> builder(&*placeAfter(pointer));
    return emitArgumentExtent(builder, *parameter);
  }

  auto &instruction = *cast<Instruction>(pointer);
  IRBuilder<> builder(&instruction);
  if (auto *select = dyn_cast<SelectInst>(pointer)) {
    const Extent ifTrue = of(select->getTrueValue());
    return emitChoice(builder, select->getCondition(), ifTrue, of(select->getFalseValue()));
  }
  Extent extent = of(instruction.getOperand(0));
  if (const auto *address = dyn_cast<GetElementPtrInst>(pointer)) {
    Type *type = extent.position->getType();
    const vulkan::OffsetTerms terms = vulkan::offsetTermsOf(*address);
    for (auto [index, stride] : terms.indices) {
      Value *bytes = builder.CreateSExtOrTrunc(index, type);
      if (stride != 1)
        bytes = builder.CreateMul(bytes, ConstantInt::get(type, stride, false, true));
      extent.position = emitSum(builder, extent.position, bytes);
    }
    extent.position =
        emitSum(builder, extent.position, ConstantInt::get(type, terms.constant, true, true));
  }
  return extent;
}

bool Extents::finish() {
  SmallVector<CallInst *> questions;
  for (Instruction &instruction : instructions(function))
    if (stepOf(instruction).value_or(Step::Lookup) < Step::Lookup) {
      const Value *pointer = instruction.getOperand(0);
      if (isFinal ? !(isa<llvm::Argument>(pointer) && endsTrail(pointer))
                  : !endsTrail(pointer) && !isa<ConstantExpr>(pointer->stripPointerCasts()))
        questions.push_back(cast<CallInst>(&instruction));
    }
  for (CallInst *question : questions) {
    const Extent extent = of(question->getArgOperand(0));
    const Step step = *stepOf(*question);
    question->replaceAllUsesWith(step == Step::Position ? extent.position
                                 : step == Step::Size   ? extent.size
                                                        : extent.object);
  }
  for (CallInst *question : questions)
    question->eraseFromParent();

  // Most pointers that vary keep their object.
  for (bool changed = true; std::exchange(changed, false);)
    for (PHINode *&phi : phis)
      if (Value *only = phi ? phi->hasConstantValue() : nullptr) {
        phi->replaceAllUsesWith(only);
        std::exchange(phi, nullptr)->eraseFromParent();
        changed = true;
      }
  return !questions.empty();
}

} // namespace clast::checks
