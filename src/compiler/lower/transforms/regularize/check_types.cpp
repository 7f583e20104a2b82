#include "clast/options.h"
#include "compiler/ir/conventions.h"
#include "compiler/lower/transforms/regularize/passes.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::transforms {
namespace {

class TypeChecker {
public:
  TypeChecker(const Options &options, Diagnostics &diagnostics)
      : options(options), legality(options), diagnostics(diagnostics) {}

  void check(Function &function) {
    seen.clear();
    for (Instruction &instruction : instructions(function)) {
      check(instruction.getType(), instruction);
      for (Value *operand : instruction.operand_values())
        if (!isa<Instruction>(operand))
          check(operand->getType(), instruction);
    }
  }

private:
  void check(Type *type, const Instruction &place) {
    if (type->isIntegerTy(32) || type->isFloatTy() || !seen.insert(type).second)
      return;
    if (std::string problem = problemWith(*type); !problem.empty())
      diagnostics.error(ir::locationOf(place), std::move(problem));
    else if (options.remarks && legality.lacksInteger(type))
      diagnostics.remark(ir::locationOf(place), std::to_string(type->getIntegerBitWidth()) +
                                                    "-bit integers are emulated with 32-bit ones");
    else if (!type->isTargetExtTy())
      for (Type *member : type->subtypes())
        check(member, place);
  }

  std::string problemWith(const Type &type) const {
    if (type.isHalfTy())
      return legality.profile.typesAreOptional && !options.device.float16
                 ? "half needs cl_khr_fp16, but the device lacks the shaderFloat16 feature"
                 : "";
    if (type.isDoubleTy())
      return legality.profile.typesAreOptional && !options.device.float64
                 ? "double needs cl_khr_fp64, but the device lacks the shaderFloat64 feature"
                 : "";
    // The importer leaves this type only where an extension has it.
    if (type.isBFloatTy() && legality.profile.flavour == target::Flavour::Kernel)
      return "";
    if (type.isFloatingPointTy() || isa<ScalableVectorType>(type))
      return "SPIR-V has no type for '" + ir::toString(type) + "'";
    return "";
  }

  const Options &options;
  Legality legality;
  Diagnostics &diagnostics;
  SmallPtrSet<Type *, 16> seen;
};

} // namespace

void checkTypes(Module &module, const Options &options, Diagnostics &diagnostics) {
  TypeChecker checker(options, diagnostics);
  for (Function &function : module)
    checker.check(function);
}

} // namespace clast::transforms
