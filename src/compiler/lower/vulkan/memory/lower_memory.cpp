#include "compiler/lower/vulkan/memory/lower_memory.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/memory/place.h"
#include "compiler/lower/vulkan/memory/pointer_parts.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// What the functions of a module are rewritten with.
struct Lowering {
  PointerParts::Analyses analyses;
  const StoragePlan &plan;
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
        if (pointsTo.mayBeDeviceAddress(&parameter))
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

  void rewrite(Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    if (Value *pointer = accessedPointer(instruction)) {
      retire(instruction, emitAccess(instruction, pointer));
    } else if (isPointer(&instruction)) {
      if (isa<IntToPtrInst>(instruction))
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
      Value *address = lowering.analyses.addresses.emitAddress(
          builder, builder.getInt32(0), parts.emitByteOffset(builder, pointer));
      return builder.CreateZExtOrTrunc(address, difference.getType());
    };
    Value *first = position(0);
    return builder.CreateSub(first, position(1));
  }

  /// A tag can be told from an address only while the offset stays out of its bits.
  void limitBufferSize(const Instruction &pointer) {
    if (function->getDataLayout().getPointerSizeInBits() == 32 &&
        any_of(pointsTo.of(&pointer), [&](ObjectId id) {
          return pointsTo.objects[id].kind == Object::Kind::BufferArgument;
        }))
      lowering.interface.kernelOf(*kernel).maxBufferSize =
          lowering.analyses.addresses.largestObject();
  }

  Value *emitIsInSpace(Value *pointer, unsigned space) {
    auto isInSpace = [&](ObjectId id) {
      return id != nullObject && pointsTo.objects[id].addressSpace == space;
    };
    const ObjectSet &objects = pointsTo.of(pointer);
    if (all_of(objects, isInSpace))
      return builder.getTrue();
    Value *result = builder.getFalse();
    for (ObjectId id : make_filter_range(objects, isInSpace))
      result = builder.CreateOr(parts.emitPointsInto(builder, pointer, id), result);
    return result;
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

  /// `objects` share one buffer or variable.
  Value *emitAccessTo(ArrayRef<ObjectId> objects, Instruction &access, Value *pointer) {
    ObjectId object = objects.front();
    Storage storage = lowering.plan.storages.at(object);
    storage.coherent = lowering.plan.coherentKernels.contains(kernel);
    Value *offset = parts.offsetOf(pointer);
    unsigned unit = lowering.analyses.units.of(pointer);
    Align alignment = std::max(accessAlignment(access), Align(1U << unit));
    if (object != deviceObject) {
      offset = builder.CreateTrunc(offset, builder.getInt32Ty());
      // The start of a buffer suits every view, so a round offset allows a wide one.
      if (alignment < accessedType(access)->getPrimitiveSizeInBits() / 8) {
        unsigned zeros =
            computeKnownBits(offset, function->getDataLayout()).countMinTrailingZeros();
        alignment = std::max(alignment, Align(1U << std::min(unit + zeros, 4U)));
      }
    }
    if (objects.size() > 1) {
      Value *start = builder.getInt32(std::exchange(storage.start, 0) >> unit);
      for (ObjectId id : objects.drop_front())
        start = builder.CreateSelect(parts.emitPointsInto(builder, pointer, id),
                                     builder.getInt32(lowering.plan.storages.at(id).start >> unit),
                                     start);
      offset = builder.CreateAdd(start, offset);
    }
    if (lowering.options.remarks && storage.isPrivate() && !isa<Constant>(offset))
      lowering.diagnostics.remark(ir::locationOf(access),
                                  "this private array stays in memory, because the index varies");

    Place place(builder, lowering.options.device, storage, offset, unit, alignment,
                access.isVolatile() && !access.isAtomic());
    if (access.isAtomic())
      return place.update(access);
    if (isa<LoadInst>(access))
      return place.load(access.getType());
    place.store(access.getOperand(0));
    return nullptr;
  }

  /// The objects that the access can reach in a valid program. Device memory has no tag of its own,
  /// so it comes last.
  ObjectSet candidatesFor(const Instruction &access, const Value *pointer) const {
    ObjectSet candidates;
    for (ObjectId id : reverse(pointsTo.of(pointer)))
      if (id != nullObject &&
          (isa<LoadInst>(access) || !lowering.plan.storages.at(id).isReadOnly()))
        candidates.push_back(id);
    return candidates;
  }

  Value *emitAccess(Instruction &access, Value *pointer) {
    ObjectSet candidates = candidatesFor(access, pointer);
    Type *type = access.getType();
    if (candidates.empty())
      return type->isVoidTy() ? nullptr : Constant::getNullValue(type);
    auto homeOf = [&](ObjectId id) {
      const Storage &storage = lowering.plan.storages.at(id);
      return std::pair(storage.buffer, storage.variable);
    };
    if (all_equal(map_range(candidates, homeOf)))
      return emitAccessTo(candidates, access, pointer);
    if (lowering.options.remarks)
      lowering.diagnostics.remark(ir::locationOf(access),
                                  "this pointer may refer to " + std::to_string(candidates.size()) +
                                      " objects, so the access chooses between them at run time");

    SmallVector<Value *> conditions;
    for (ObjectId id : drop_end(candidates))
      conditions.push_back(parts.emitPointsInto(builder, pointer, id));
    BasicBlock *after = access.getParent();
    BasicBlock *test = after->splitBasicBlockBefore(&access);
    PHINode *result =
        type->isVoidTy() ? nullptr : PHINode::Create(type, candidates.size(), "", after->begin());
    auto newBlock = [&] {
      BasicBlock *block = BasicBlock::Create(function->getContext(), "", function, after);
      BranchInst::Create(after, block);
      return block;
    };
    for (auto [number, id] : enumerate(candidates)) {
      BasicBlock *arm = test;
      if (number < conditions.size()) {
        arm = newBlock();
        BasicBlock *otherwise = newBlock();
        test->getTerminator()->eraseFromParent();
        BranchInst::Create(arm, otherwise, conditions[number], test);
        test = otherwise;
      }
      builder.SetInsertPoint(arm, arm->getTerminator()->getIterator());
      builder.SetCurrentDebugLocation(access.getDebugLoc());
      Value *value = emitAccessTo(id, access, pointer);
      if (result)
        result->addIncoming(value, arm);
    }
    return result;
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
  OffsetUnits units(pointsTo);
  Addresses addresses(module, pointsTo, interface, options);
  StoragePlan plan = planStorage(module, pointsTo, findUsage(pointsTo, units, options.device),
                                 addresses, interface, options, diagnostics);
  if (diagnostics.hasErrors())
    return;

  Lowering lowering = {{pointsTo, units, addresses}, plan, interface, options, diagnostics};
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
