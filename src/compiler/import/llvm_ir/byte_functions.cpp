#include "compiler/import/llvm_ir/passes.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/calls.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::normalize {
namespace {

Value *byteAt(IRBuilderBase &builder, Value *pointer, Value *index, Type *type) {
  Value *byte = builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(pointer, index));
  return builder.CreateZExtOrTrunc(byte, type);
}

Value *emitComparison(IRBuilderBase &builder, ir::Values arguments, Type *type) {
  Type *size = arguments[2]->getType();
  return ir::emitLoop(
      builder, {ConstantInt::get(size, 0), ConstantInt::get(type, 0)},
      [&](ir::Values state) {
        Value *goesOn = builder.CreateICmpULT(state[0], arguments[2]);
        return builder.CreateAnd(goesOn, builder.CreateIsNull(state[1]));
      },
      [&](ir::Values state) -> ir::ValueList {
        Value *left = byteAt(builder, arguments[0], state[0], type);
        return {builder.CreateAdd(state[0], ConstantInt::get(size, 1)),
                builder.CreateSub(left, byteAt(builder, arguments[1], state[0], type))};
      })[1];
}

Value *emitLength(IRBuilderBase &builder, ir::Values arguments, Type *type) {
  return ir::emitLoop(
      builder, {ConstantInt::get(type, 0)},
      [&](ir::Values state) {
        return builder.CreateIsNotNull(byteAt(builder, arguments[0], state[0], type));
      },
      [&](ir::Values state) -> ir::ValueList {
        return {builder.CreateAdd(state[0], ConstantInt::get(type, 1))};
      })[0];
}

struct ByteFunction {
  StringLiteral name;
  StringLiteral parameters;
  Value *(*emitBody)(IRBuilderBase &, ir::Values, Type *);
};

constexpr ByteFunction byteFunctions[] = {{"memcmp", "ppu", emitComparison},
                                          {"bcmp", "ppu", emitComparison},
                                          {"strlen", "p", emitLength}};

} // namespace

void defineByteFunctions(Module &module) {
  for (const auto &[name, parameters, emitBody] : byteFunctions) {
    Function *function = module.getFunction(name);
    if (!function || !function->isDeclaration() || !function->getReturnType()->isIntegerTy())
      continue;
    const ir::ValueList arguments(make_pointer_range(function->args()));
    if (arguments.size() != parameters.size() || !ir::hasClasses(arguments, parameters))
      continue;
    function->setSubprogram(nullptr);
    function->setLinkage(GlobalValue::LinkOnceODRLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    builder.CreateRet(emitBody(builder, arguments, function->getReturnType()));
  }
}

} // namespace clast::normalize
