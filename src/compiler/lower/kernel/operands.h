#pragma once

#include <llvm/IR/Instructions.h>

namespace clast::kernel {

/// The instruction before which a new value for an operand is calculated.
inline llvm::Instruction *placeFor(const llvm::Use &operand) {
  if (auto *phi = llvm::dyn_cast<llvm::PHINode>(operand.getUser()))
    return phi->getIncomingBlock(operand)->getTerminator();
  return llvm::cast<llvm::Instruction>(operand.getUser());
}

/// A phi that names a predecessor several times must have one value for it.
inline void replaceOperand(llvm::Use &operand, llvm::Value *value) {
  if (auto *phi = llvm::dyn_cast<llvm::PHINode>(operand.getUser()))
    phi->setIncomingValueForBlock(phi->getIncomingBlock(operand), value);
  else
    operand = value;
}

} // namespace clast::kernel
