#include "compiler/ir/conventions.h"
#include "compiler/lower/vulkan/images/images.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace clast::vulkan {
namespace {

bool isChoice(const Value *handle) { return isa<PHINode, SelectInst>(handle); }

/// Mirrors the phis and selects of handles with ones of numbers, which say what was chosen.
class Choices {
public:
  /// The handles that a choice ends at. An undefined one is never used, so it is left out.
  static SmallVector<Value *, 4> sourcesOf(Value *handle) {
    SmallSetVector<Value *, 8> reached;
    reached.insert(handle);
    for (size_t index = 0; index < reached.size(); ++index)
      if (isChoice(reached[index]))
        for (Value *operand : cast<User>(reached[index])->operands())
          if (operand->getType() == handle->getType())
            reached.insert(operand);
    return to_vector<4>(make_filter_range(
        reached, [](const Value *value) { return !isChoice(value) && !isa<Constant>(value); }));
  }

  Value *numberOf(Value *handle) {
    if (Value *known = numbers.lookup(handle))
      return known;
    IRBuilder<> builder(handle->getContext());
    if (!isChoice(handle))
      return numbers[handle] = builder.getInt32(nextNumber++);

    builder.SetInsertPoint(cast<Instruction>(handle));
    if (auto *select = dyn_cast<SelectInst>(handle)) {
      Value *ifTrue = numberOf(select->getTrueValue());
      Value *ifFalse = numberOf(select->getFalseValue());
      return numbers[handle] = builder.CreateSelect(select->getCondition(), ifTrue, ifFalse);
    }
    auto *phi = cast<PHINode>(handle);
    PHINode *number = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
    numbers[handle] = number;
    for (auto [incoming, block] : zip(phi->incoming_values(), phi->blocks()))
      number->addIncoming(numberOf(incoming), block);
    return number;
  }

private:
  DenseMap<Value *, Value *> numbers;
  unsigned nextNumber = 0;
};

/// A literal sampler may have been made in a block that does not come before the call.
void useSource(CallInst &call, unsigned operand, Value *source) {
  if (literalSamplerMask(*source)) {
    Instruction *copy = cast<Instruction>(source)->clone();
    copy->insertBefore(call.getIterator());
    source = copy;
  }
  call.setArgOperand(operand, source);
}

/// Returns the calls that replace it.
SmallVector<CallInst *, 4> separate(CallInst *call, unsigned operand, ArrayRef<Value *> sources,
                                    Choices &choices) {
  Value *chosen = choices.numberOf(call->getArgOperand(operand));
  SmallVector<CallInst *, 4> copies;
  for (Value *source : sources.drop_back()) {
    IRBuilder<> builder(call);
    Instruction *ifChosen = nullptr;
    Instruction *otherwise = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateICmpEQ(chosen, choices.numberOf(source)),
                                  call->getIterator(), &ifChosen, &otherwise);
    auto *copy = cast<CallInst>(call->clone());
    copy->insertBefore(ifChosen->getIterator());
    useSource(*copy, operand, source);
    copies.push_back(copy);
    if (!call->getType()->isVoidTy()) {
      PHINode *result = PHINode::Create(call->getType(), 2, "", call->getIterator());
      call->replaceAllUsesWith(result);
      result->addIncoming(copy, ifChosen->getParent());
      result->addIncoming(call, otherwise->getParent());
    }
    call->moveBefore(otherwise->getIterator());
  }
  useSource(*call, operand, sources.back());
  copies.push_back(call);
  return copies;
}

bool isKnown(const Value *handle) {
  return isa<llvm::Argument>(handle) || literalSamplerMask(*handle);
}

void separateAll(CallInst *call, Choices &choices, Diagnostics &diagnostics) {
  for (auto [operand, handle] : enumerate(call->args())) {
    if (!handle->getType()->isTargetExtTy() || isKnown(handle))
      continue;
    SmallVector<Value *, 4> sources = Choices::sourcesOf(handle);
    if (sources.empty() || !all_of(sources, isKnown))
      return diagnostics.error(ir::locationOf(*call),
                               "this image or sampler is not set, or was kept in memory; it must "
                               "come from a kernel argument or a constant");
    for (CallInst *copy : separate(call, operand, sources, choices))
      separateAll(copy, choices, diagnostics);
    return;
  }
}

} // namespace

void separateImageChoices(Module &module, Diagnostics &diagnostics) {
  if (!usesImages(module))
    return;
  for (Function &function : module) {
    Choices choices;
    for (const ImageCall &found : imageCallsIn(function))
      separateAll(found.call, choices, diagnostics);
  }
}

} // namespace clast::vulkan
