#include "compiler/ir/variables.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/calls.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/reach.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "compiler/lower/vulkan/faults.h"
#include "compiler/lower/vulkan/matrices/matrices.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

/// Each access with an index that varies is copied for every element.
constexpr uint64_t largestArray = 64;

bool touchesMatrix(const Instruction &instruction) {
  auto isMatrix = [](const Value *value) { return ir::asMatrix(value->getType()) != nullptr; };
  const auto *call = dyn_cast<CallInst>(&instruction);
  return isMatrix(&instruction) || any_of(instruction.operand_values(), isMatrix) ||
         (call &&
          ir::baseName(call->getCalledOperand()->getName()).starts_with("__spirv_AccessChain"));
}

void checkSubgroupsAreFull(Function &kernel) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value *size = builder.getInt32(1);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Value *extent = ir::emitOverloadedCall(builder, "get_local_size",
                                           builder.getIntPtrTy(kernel.getDataLayout()),
                                           {{builder.getInt32(dimension), false}});
    size = builder.CreateMul(size, builder.CreateTrunc(extent, builder.getInt32Ty()));
  }
  Value *lanes =
      ir::emitOverloadedCall(builder, "get_max_sub_group_size", builder.getInt32Ty(), {});
  ir::emitIf(builder, builder.CreateIsNotNull(builder.CreateURem(size, lanes)),
             [&] { emitFault(builder, LaunchFault::UnfitMatrix); });
}

/// An access that does more than move one component is left, to be reported.
void accessComponent(Value &address, CallInst &chain, TargetExtType *matrix) {
  Type *component = matrix->getTypeParameter(0);
  for (User *user : make_early_inc_range(address.users())) {
    auto *access = cast<Instruction>(user);
    if (isa<AddrSpaceCastInst>(access)) {
      accessComponent(*access, chain, matrix);
      if (access->use_empty())
        access->eraseFromParent();
      continue;
    }
    if (getLoadStorePointerOperand(access) != &address ||
        !CastInst::isBitCastable(getLoadStoreType(access), component))
      continue;
    IRBuilder<> builder(access);
    Value *variable = chain.getArgOperand(0);
    Value *index = chain.getArgOperand(1);
    Value *whole = builder.CreateLoad(matrix, variable);
    if (isa<LoadInst>(access)) {
      Value *value =
          ir::emitCall(builder, "__spirv_VectorExtractDynamic", component, {whole, index});
      access->replaceAllUsesWith(builder.CreateBitCast(value, access->getType()));
    } else {
      Value *value = builder.CreateBitCast(access->getOperand(0), component);
      builder.CreateStore(
          ir::emitCall(builder, "__spirv_VectorInsertDynamic", matrix, {whole, value, index}),
          variable);
    }
    access->eraseFromParent();
  }
}

void accessComponents(Function &function) {
  SmallVector<CallInst *> chains;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
      if (const auto spirv = ir::parseSpirvFunction(call->getCalledFunction()->getName());
          spirv && spirv->instruction->name == "AccessChain" && ir::matrixAddressedBy(*call))
        chains.push_back(call);
  for (CallInst *chain : chains) {
    accessComponent(*chain, *chain, ir::matrixAddressedBy(*chain));
    if (chain->use_empty())
      chain->eraseFromParent();
  }
}

void findSlots(Type *type, Type *matrix, uint64_t start, const DataLayout &layout,
               SmallVectorImpl<uint64_t> &offsets) {
  if (type == matrix) {
    offsets.push_back(start);
  } else if (auto *record = dyn_cast<StructType>(type)) {
    for (auto [index, member] : enumerate(record->elements()))
      findSlots(member, matrix, start + layout.getStructLayout(record)->getElementOffset(index),
                layout, offsets);
  } else if (type->isArrayTy() && type->getArrayNumElements() <= largestArray) {
    Type *element = type->getArrayElementType();
    for (uint64_t index = 0; index < type->getArrayNumElements(); ++index)
      findSlots(element, matrix, start + index * layout.getTypeAllocSize(element), layout, offsets);
  }
}

void chooseElement(Instruction &access) {
  Value *pointer = getLoadStorePointerOperand(&access);
  Type *matrix = getLoadStoreType(&access);
  auto *variable = dyn_cast<AllocaInst>(getUnderlyingObject(pointer, 0));
  SmallVector<uint64_t> slots;
  if (variable && !isa<AllocaInst>(pointer->stripInBoundsConstantOffsets()))
    findSlots(variable->getAllocatedType(), matrix, 0, access.getDataLayout(), slots);
  if (slots.empty() || slots.size() > largestArray)
    return;
  IRBuilder<> builder(&access);
  Value *offset = builder.getInt32(0);
  for (Value *step = pointer; step != variable; step = cast<User>(step)->getOperand(0))
    if (auto *address = dyn_cast<GetElementPtrInst>(step))
      offset = builder.CreateAdd(
          offset, builder.CreateTrunc(emitGEPOffset(&builder, access.getDataLayout(), address),
                                      offset->getType()));
    else if (!isa<CastInst>(step))
      return;
  AllocaInst *chosen = ir::createAlloca(*access.getFunction(), matrix);
  for (uint64_t slot : slots)
    ir::emitIf(builder, builder.CreateICmpEQ(offset, builder.getInt32(slot)), [&] {
      Value *element = builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), variable, slot);
      if (isa<LoadInst>(access))
        builder.CreateStore(builder.CreateLoad(matrix, element), chosen);
      else
        builder.CreateStore(access.getOperand(0), element);
    });
  if (isa<LoadInst>(access))
    access.replaceAllUsesWith(builder.CreateLoad(matrix, chosen));
  access.eraseFromParent();
}

} // namespace

void prepareMatrices(Module &module) {
  if (!ir::usesMatrices(module))
    return;
  for (Function *function : ir::functionsReaching(module, touchesMatrix))
    if (ir::isKernel(*function)) {
      checkSubgroupsAreFull(*function);
    } else {
      function->removeFnAttr(Attribute::OptimizeNone);
      function->removeFnAttr(Attribute::NoInline);
      function->addFnAttr(Attribute::AlwaysInline);
    }
}

void promoteMatrices(Module &module, bool isLast) {
  if (!ir::usesMatrices(module))
    return;
  transforms::PassRunner runner(module);
  auto promote = [&](Function &function) {
    runner.simplify(function);
    runner.promoteVariables(function);
    runner.forget(function);
  };
  for (Function *function : ir::functionsReaching(module, touchesMatrix)) {
    promote(*function);
    accessComponents(*function);
    SmallVector<Instruction *> accesses;
    for (Instruction &instruction : instructions(function))
      if (isLast && isa<LoadInst, StoreInst>(instruction) && touchesMatrix(instruction))
        accesses.push_back(&instruction);
    for (Instruction *access : accesses)
      chooseElement(*access);
    runner.removeRedundancy(*function);
    promote(*function);
  }
}

} // namespace clast::vulkan
