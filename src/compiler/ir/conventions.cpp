#include "compiler/ir/conventions.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace clast::ir {

bool isFloatArithmetic(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return call->getIntrinsicID() == llvm::Intrinsic::fma ||
           call->getIntrinsicID() == llvm::Intrinsic::fmuladd;
  return instruction.isBinaryOp() && instruction.getType()->isFPOrFPVectorTy();
}

SourceLocation locationOf(const llvm::Instruction &instruction) {
  for (const llvm::DILocation *place = instruction.getDebugLoc(); place;
       place = place->getInlinedAt())
    if (place->getLine() != 0)
      return {place->getFilename().str(), place->getLine(), place->getColumn()};
  return locationOf(*instruction.getFunction());
}

SourceLocation locationOf(const llvm::Function &function) {
  if (const llvm::DISubprogram *subprogram = function.getSubprogram())
    return {subprogram->getFilename().str(), subprogram->getLine(), 0};
  return {function.getParent()->getSourceFileName(), 0, 0};
}

std::string toString(const llvm::Type &type) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  type.print(stream);
  return text;
}

} // namespace clast::ir
