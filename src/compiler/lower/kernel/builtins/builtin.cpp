#include "compiler/lower/kernel/builtins/builtin.h"

using namespace llvm;

namespace clast::kernel {

Value *Emitter::instruction(spv::Op opcode, Type *result, ArrayRef<TypedArgument> operands,
                            StringRef suffix) {
  std::string name =
      "__spirv_" + std::string(dialect::findInstruction(opcode)->name) + suffix.str();
  return dialect::emitOverloadedCall(*this, name, result, operands);
}

Value *Emitter::extended(StringRef name, Type *result, ArrayRef<TypedArgument> operands) {
  return dialect::emitOverloadedCall(*this, ("__spirv_ocl_" + name).str(), result, operands);
}

Value *Emitter::builtInVariable(spv::BuiltIn builtIn, Type *type) {
  return dialect::emitCall(
      *this, "__spirv_BuiltIn" + std::string(dialect::findBuiltIn(builtIn)->name), type, {});
}

Value *Emitter::splatLike(Value *value, Type *shape) {
  auto *vector = dyn_cast<FixedVectorType>(shape);
  Type *type = value->getType();
  return vector && (type->isIntegerTy() || type->isFloatingPointTy())
             ? CreateVectorSplat(vector->getNumElements(), value)
             : value;
}

Value *Emitter::pair(Type *type, Value *first, Value *second) {
  return CreateInsertValue(CreateInsertValue(PoisonValue::get(type), first, 0), second, 1);
}

bool Builtin::takes(StringRef classes) const {
  return size() == classes.size() &&
         dialect::hasClasses(SmallVector<Value *>(call.args()), classes);
}

bool Builtin::isSigned(size_t index) const {
  return index < parameters.size() && parameters[index].isSigned();
}

Arguments Builtin::arguments(size_t first) const {
  Arguments result;
  for (size_t index = first; index < size(); ++index)
    if (index < parameters.size())
      result.emplace_back((*this)[index], parameters[index]);
    else
      result.emplace_back((*this)[index]);
  return result;
}

Value *Builtin::truth(Value *condition) {
  return CreateIntCast(condition, resultType, resultType->isVectorTy());
}

spv::Op Builtin::opcodeFor(const dialect::TypedOperation &operation, size_t index) const {
  return (*this)[index]->getType()->isFPOrFPVectorTy() ? operation.forFloat
         : isSigned(index)                             ? operation.forSigned
                                                       : operation.forUnsigned;
}

} // namespace clast::kernel
