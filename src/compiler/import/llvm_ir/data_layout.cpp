#include "compiler/import/llvm_ir/passes.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/types.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::normalize {
namespace {

class Relayout {
public:
  Relayout(const DataLayout &before, const DataLayout &after, Diagnostics &diagnostics)
      : before(before), after(after), diagnostics(diagnostics) {}

  void check(Type *type, const SourceLocation &place) {
    if (type->isAggregateType() && differs(type))
      diagnostics.error(place, "the module's data layout and SPIR-V's disagree on the type " +
                                   ir::toString(*type));
  }

  void rewrite(Instruction &instruction) {
    auto *address = dyn_cast<GetElementPtrInst>(&instruction);
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (address && differs(address->getSourceElementType())) {
      IRBuilder<> builder(address);
      address->replaceAllUsesWith(builder.CreatePtrAdd(address->getPointerOperand(),
                                                       emitGEPOffset(&builder, before, address), "",
                                                       address->getNoWrapFlags()));
      address->eraseFromParent();
    } else if (variable && differs(variable->getAllocatedType())) {
      variable->setAllocatedType(
          ArrayType::get(Type::getInt8Ty(variable->getContext()),
                         before.getTypeAllocSize(variable->getAllocatedType())));
    } else if (isa<LoadInst, StoreInst>(instruction)) {
      check(getLoadStoreType(&instruction), ir::locationOf(instruction));
    }
  }

private:
  bool differs(Type *type) const {
    if (!type->isSized() || type->isScalableTy())
      return false;
    auto *record = dyn_cast<StructType>(type);
    return before.getTypeAllocSize(type) != after.getTypeAllocSize(type) ||
           (record && before.getStructLayout(record)->getMemberOffsets() !=
                          after.getStructLayout(record)->getMemberOffsets()) ||
           (type->isAggregateType() &&
            any_of(type->subtypes(), [&](Type *member) { return differs(member); }));
  }

  const DataLayout &before;
  const DataLayout &after;
  Diagnostics &diagnostics;
};

} // namespace

void adoptDataLayout(Module &module, Diagnostics &diagnostics) {
  DataLayout before = module.getDataLayout();
  const Triple &triple = module.getTargetTriple();
  const bool isWide = triple.empty() ? before.getPointerSizeInBits() == 64 : triple.isArch64Bit();
  ir::setSpirTarget(module, isWide ? 64 : 32);
  // LLVM's readers give a module without a layout this one.
  if (before.isDefault() || before.getStringRepresentation() == "G1" ||
      before == module.getDataLayout())
    return;
  Relayout relayout(before, module.getDataLayout(), diagnostics);
  for (const GlobalVariable &variable : module.globals())
    relayout.check(variable.getValueType(), {module.getSourceFileName()});
  for (Function &function : module) {
    for (const llvm::Argument &parameter : function.args())
      if (Type *type = parameter.getParamByValType())
        relayout.check(type, ir::locationOf(function));
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      relayout.rewrite(instruction);
  }
}

} // namespace clast::normalize
