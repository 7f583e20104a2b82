#include "compiler/ir/calls.h"
#include "compiler/ir/decorations.h"
#include "compiler/lower/kernel/kernel.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

using namespace llvm;

namespace clast::kernel {
namespace {

/// SYCL spells decorations as `{6442:"0,1"}{44:"16"}`. Gives none for any other text.
SmallVector<MDNode *> parseDecorations(StringRef text, LLVMContext &context) {
  SmallVector<MDNode *> decorations;
  while (text.consume_front("{")) {
    SmallVector<uint32_t> numbers;
    for (uint32_t number = 0; !text.consumeInteger(10, number); text = text.ltrim(":,\" "))
      numbers.push_back(number);
    if (numbers.empty() || !text.consume_front("}"))
      return {};
    decorations.push_back(ir::makeDecoration(context, numbers));
  }
  return text.empty() ? decorations : SmallVector<MDNode *>();
}

void annotate(Value &value, const Value *string) {
  StringRef text;
  if (!getConstantStringInfo(string, text))
    return;
  SmallVector<MDNode *> decorations = parseDecorations(text, value.getContext());
  if (decorations.empty())
    decorations.push_back(
        ir::makeDecoration(value.getContext(), {spv::DecorationUserSemantic}, text));
  for (MDNode *decoration : decorations)
    ir::addDecoration(value, decoration);
}

} // namespace

void decorateAnnotatedGlobals(Module &module) {
  const GlobalVariable *list = module.getNamedGlobal("llvm.global.annotations");
  if (!list || !list->hasInitializer())
    return;
  for (const Value *entry : list->getInitializer()->operand_values())
    if (const auto *fields = dyn_cast<ConstantStruct>(entry);
        fields && fields->getNumOperands() >= 2)
      annotate(*fields->getOperand(0)->stripPointerCasts(), fields->getOperand(1));
}

void decorateAnnotatedPointers(Module &module) {
  for (Function &function : module) {
    const Intrinsic::ID id = function.getIntrinsicID();
    if (id != Intrinsic::var_annotation && id != Intrinsic::ptr_annotation)
      continue;
    const SmallVector<CallInst *> calls = ir::callsTo(function);
    for (CallInst *call : reverse(calls)) {
      Value *pointer = call->getArgOperand(0);
      // The annotation holds for these uses alone, so they get a pointer of their own.
      IRBuilder<NoFolder> builder(call);
      pointer = id == Intrinsic::ptr_annotation ? builder.CreatePtrAdd(pointer, builder.getInt32(0))
                                                : pointer->stripPointerCasts();
      annotate(*pointer, call->getArgOperand(1));
      ir::replaceCall(*call, pointer);
    }
  }
}

} // namespace clast::kernel
