#include "compiler/lower/vulkan/memory/lower_memory.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/checks/lookups.h"
#include "compiler/lower/vulkan/checks/steps.h"
#include "compiler/lower/vulkan/matrices/matrices.h"
#include "compiler/lower/vulkan/memory/accesses.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// What the functions of a module are rewritten with.
struct Lowering {
  PointerParts::Analyses analyses;
  Interface &interface;
  const Options &options;
  Diagnostics &diagnostics;
  /// For each function that takes pointers, the one that takes their parts.
  DenseMap<Function *, Function *> replacements{};
  /// With what replaces each. That waits until the end, since the parts may be made of old values.
  std::vector<std::pair<Instruction *, WeakTrackingVH>> obsolete;
};

bool isPointer(const Value *value) { return value->getType()->isPointerTy(); }

Function *declareWithParts(Function &function, const PointsTo &pointsTo) {
  SmallVector<Type *> types;
  for (llvm::Argument &parameter : function.args()) {
    types.push_back(isPointer(&parameter) ? PointerParts::offsetType(pointsTo, &parameter)
                                          : parameter.getType());
    if (PointerParts::hasVaryingTag(pointsTo, &parameter))
      types.push_back(Type::getInt32Ty(function.getContext()));
  }
  Function *replacement =
      Function::Create(FunctionType::get(function.getReturnType(), types, false),
                       GlobalValue::InternalLinkage, "", function.getParent());
  replacement->takeName(&function);
  replacement->addFnAttrs(
      AttrBuilder(function.getContext(), function.getAttributes().getFnAttrs()));
  // It may have promised to touch only what its arguments point to.
  replacement->removeFnAttr(Attribute::Memory);
  replacement->setSubprogram(function.getSubprogram());
  return replacement;
}

class FunctionRewriter {
public:
  FunctionRewriter(Lowering &lowering, const SpecializedFunction &specialized)
      : lowering(lowering), pointsTo(lowering.analyses.pointsTo), function(specialized.function),
        kernel(specialized.kernel), parts(lowering.analyses, kernel),
        builder(function->getContext()) {}

  void run() {
    SmallVector<Instruction *> original;
    for (Instruction &instruction : instructions(function))
      if (involvesPointers(instruction))
        original.push_back(&instruction);
    defineParameters();
    parts.defineOffsets(*function);
    for (Instruction *instruction : original)
      rewrite(*instruction);
  }

private:
  /// Variables and elements that were made after the analysis are lowered already.
  bool involvesPointers(const Instruction &instruction) const {
    auto isUnlowered = [&](const Value *value) {
      return isPointer(value) && (isa<ConstantData>(value) || pointsTo.targets.contains(value));
    };
    return isUnlowered(&instruction) || any_of(instruction.operand_values(), isUnlowered) ||
           pointsTo.isOffsetDifference(instruction);
  }

  void defineParameters() {
    if (function == kernel) {
      builder.SetInsertPoint(function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      for (llvm::Argument &parameter : function->args())
        if (pointsTo.isAddress(&parameter))
          parts.defineParameter(
              &parameter, emitArgumentValue(builder, parameter.getArgNo(), builder.getInt64Ty()),
              nullptr);
      return;
    }
    Function *replacement = lowering.replacements.lookup(function);
    if (!replacement)
      return;
    llvm::Argument *next = replacement->arg_begin();
    for (llvm::Argument &parameter : function->args()) {
      Value *first = next++;
      if (isPointer(&parameter))
        parts.defineParameter(&parameter, first,
                              PointerParts::hasVaryingTag(pointsTo, &parameter) ? next++ : nullptr);
      else
        parameter.replaceAllUsesWith(first);
    }
    replacement->splice(replacement->begin(), function);
    function = replacement;
  }

  void retire(Instruction &instruction, Value *replacement) {
    lowering.obsolete.emplace_back(&instruction, replacement);
  }

  void retireAccess(Instruction &access, Value *result) {
    CallInst *matrixAccess = matrixAccessOf(access);
    retire(access, matrixAccess ? nullptr : result);
    if (matrixAccess)
      retire(*matrixAccess, result);
  }

  void rewrite(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    if (Value *pointer = accessedPointer(instruction)) {
      retireAccess(instruction,
                   emitAccess(builder, instruction, *pointer,
                              {lowering.analyses, parts, kernel,
                               kernel ? &lowering.interface.kernelOf(*kernel) : nullptr,
                               lowering.options, lowering.diagnostics}));
    } else if (isPointer(&instruction)) {
      if (pointsTo.isAddress(&instruction))
        limitBufferSize(instruction);
      if (!isa<CallInst>(instruction) || ir::asPrimitive(instruction))
        retire(instruction, nullptr);
    } else if (auto *comparison = dyn_cast<ICmpInst>(&instruction)) {
      retire(instruction, parts.emitComparison(builder, *comparison));
    } else if (pointsTo.isOffsetDifference(instruction)) {
      retire(instruction, emitDifference(instruction));
    } else if (isa<PtrToIntInst>(instruction)) {
      retire(instruction, emitInteger(instruction));
    } else if (ir::isPrimitive(instruction, ir::Primitive::IsInAddressSpace)) {
      retire(instruction,
             emitIsInSpace(instruction.getOperand(0), ir::asPrimitive(instruction)->code));
    } else if (checks::stepOf(instruction) == checks::Step::Lookup) {
      retire(instruction, checks::emitLookup(builder, instruction.getOperand(0), lowering.analyses,
                                             parts, lowering.interface.reflection));
    } else if (Function *callee = ir::definedCallee(instruction);
               lowering.replacements.contains(callee)) {
      retire(instruction, emitCall(cast<CallInst>(instruction), *callee));
    }
  }

  Value *emitInteger(Instruction &cast) {
    if (all_of(cast.users(), [&](User *user) { return pointsTo.isOffsetDifference(*user); }))
      return PoisonValue::get(cast.getType());
    return builder.CreateZExtOrTrunc(parts.emitAddress(builder, cast.getOperand(0)),
                                     cast.getType());
  }

  Value *emitDifference(Instruction &difference) {
    auto position = [&](unsigned operand) {
      Value *pointer = cast<Instruction>(difference.getOperand(operand))->getOperand(0);
      Value *address =
          lowering.analyses.tags.emitWideOffset(builder, parts.emitByteOffset(builder, pointer));
      return builder.CreateZExtOrTrunc(address, difference.getType());
    };
    Value *first = position(0);
    return builder.CreateSub(first, position(1));
  }

  /// A tag can be told from an address only while the offset stays out of its bits.
  void limitBufferSize(const Instruction &pointer) {
    if (pointsTo.format.pointerBits == 32 && !pointsTo.format.lasts &&
        any_of(pointsTo.of(&pointer), [&](ObjectId id) {
          return pointsTo.objects[id].kind == Object::Kind::BufferArgument;
        }))
      lowering.interface.kernelOf(*kernel).maxBufferSize = lowering.analyses.tags.largestObject();
  }

  Value *emitIsInSpace(Value *pointer, unsigned space) {
    const ObjectSet &objects = pointsTo.of(pointer);
    auto emitIsInAny = [&](auto isChosen) {
      Value *result = builder.getFalse();
      for (ObjectId id : objects)
        if (const Object &object = pointsTo.objects[id]; object.hasMemory() && isChosen(object))
          result = builder.CreateOr(parts.emitPointsInto(builder, pointer, id), result);
      return result;
    };
    if (all_of(objects, [&](ObjectId id) {
          return id != nullObject && pointsTo.objects[id].addressSpace == space;
        }))
      return builder.getTrue();
    if (space != ir::Global || !pointsTo.isAddress(pointer))
      return emitIsInAny([&](const Object &object) { return object.addressSpace == space; });
    // Global memory is all that the kernel's own variables are not.
    Value *isOwn = emitIsInAny([](const Object &object) {
      return object.addressSpace == ir::Private || object.addressSpace == ir::Local;
    });
    Value *isNull = builder.CreateIsNull(parts.offsetOf(pointer));
    return builder.CreateNot(builder.CreateOr(isNull, isOwn));
  }

  Value *emitCall(CallInst &call, Function &callee) {
    SmallVector<Value *> arguments;
    for (auto [parameter, argument] : zip(callee.args(), call.args())) {
      arguments.push_back(isPointer(argument) ? parts.emitOffsetLike(builder, argument, &parameter)
                                              : argument.get());
      if (PointerParts::hasVaryingTag(pointsTo, &parameter))
        arguments.push_back(parts.emitTag(builder, argument));
    }
    return builder.CreateCall(lowering.replacements[&callee], arguments);
  }

  Lowering &lowering;
  const PointsTo &pointsTo;
  Function *function;
  Function *kernel;
  PointerParts parts;
  IRBuilder<> builder;
};

} // namespace

void lowerMemory(Module &module, const PointsTo &pointsTo, Interface &interface,
                 const Options &options, Diagnostics &diagnostics) {
  if (options.checks.any())
    checks::listEscapingVariables(pointsTo, interface.reflection);
  OffsetUnits units(pointsTo);
  Tags tags(pointsTo, interface);
  StoragePlan plan = planStorage(module, pointsTo, findUsage(pointsTo, units, options.device), tags,
                                 interface, options, diagnostics);
  if (diagnostics.hasErrors())
    return;

  Lowering lowering = {{pointsTo, units, plan, tags}, interface, options, diagnostics};
  for (auto [function, kernel] : pointsTo.functions)
    if (function != kernel && any_of(function->getFunctionType()->params(), IsaPred<PointerType>))
      lowering.replacements[function] = declareWithParts(*function, pointsTo);
  for (const SpecializedFunction &specialized : pointsTo.functions)
    FunctionRewriter(lowering, specialized).run();

  for (auto &[instruction, replacement] : lowering.obsolete)
    if (!instruction->getType()->isVoidTy())
      instruction->replaceAllUsesWith(replacement ? &*replacement
                                                  : PoisonValue::get(instruction->getType()));
  for (auto &[instruction, replacement] : lowering.obsolete)
    instruction->eraseFromParent();
  ir::eraseUnused(module);
}

} // namespace clast::vulkan
