#include "compiler/import/llvm_ir/retype_bfloats.h"

#include "compiler/ir/signatures.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace clast::normalize {
namespace {

class Retyper final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *type) override {
    if (type->isBFloatTy())
      return Type::getInt16Ty(type->getContext());
    if (type->isTargetExtTy() || type->getNumContainedTypes() == 0)
      return type;
    if (Type *known = types.lookup(type))
      return known;
    const SmallVector<Type *> parts(
        map_range(type->subtypes(), [&](Type *part) { return remapType(part); }));
    return types[type] = equal(parts, type->subtypes()) ? type : rebuild(type, parts);
  }

  Value *materialize(Value *value) override {
    if (!isa<ConstantFP, ConstantDataSequential>(value) ||
        remapType(value->getType()) == value->getType())
      return nullptr;
    if (auto *array = dyn_cast<ConstantDataArray>(value))
      return ConstantDataArray::getRaw(array->getRawDataValues(), array->getNumElements(),
                                       remapType(array->getElementType()));
    if (auto *vector = dyn_cast<ConstantDataVector>(value))
      return ConstantDataVector::getRaw(vector->getRawDataValues(), vector->getNumElements(),
                                        remapType(vector->getElementType()));
    return ConstantInt::get(remapType(value->getType()),
                            cast<ConstantFP>(value)->getValue().bitcastToAPInt());
  }

  void run(Module &module) {
    ValueToValueMapTy values;
    ValueMapper mapper(values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, this, this);
    for (GlobalVariable &variable : module.globals()) {
      const bool isDefined = variable.hasInitializer();
      variable.replaceInitializer(isDefined ? mapper.mapConstant(*variable.getInitializer())
                                            : UndefValue::get(remapType(variable.getValueType())));
      if (!isDefined)
        variable.setInitializer(nullptr);
    }
    for (Function &function : make_early_inc_range(module))
      retypeSignature(function);
    for (Function &function : module)
      for (Instruction &instruction : instructions(function))
        retype(instruction, mapper);
  }

private:
  static Type *rebuild(Type *type, ArrayRef<Type *> parts) {
    if (auto *record = dyn_cast<StructType>(type))
      return record->isLiteral() ? StructType::get(type->getContext(), parts, record->isPacked())
                                 : StructType::create(parts, record->getName(), record->isPacked());
    if (auto *function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts.front(), parts.drop_front(), function->isVarArg());
    return type->isArrayTy() ? ArrayType::get(parts.front(), type->getArrayNumElements())
                             : type->getWithNewType(parts.front());
  }

  template <class Callable> void retypeAttributes(Callable &callable) {
    LLVMContext &context = callable.getContext();
    AttributeList list = callable.getAttributes();
    for (unsigned index : list.indexes()) {
      list = list.removeAttributeAtIndex(context, index, Attribute::NoFPClass);
      for (Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet})
        if (Type *type = list.getAttributeAtIndex(index, kind).getValueAsType())
          list = list.replaceAttributeTypeAtIndex(context, index, kind, remapType(type));
    }
    callable.setAttributes(list);
  }

  void retypeSignature(Function &function) {
    retypeAttributes(function);
    auto *type = cast<FunctionType>(remapType(function.getFunctionType()));
    if (type == function.getFunctionType())
      return;
    if (!function.isIntrinsic() || !function.use_empty()) {
      Function *changed = ir::moveBody(function, type);
      for (auto [before, after] : zip(function.args(), changed->args())) {
        before.mutateType(after.getType());
        before.replaceAllUsesWith(&after);
      }
    }
    function.eraseFromParent();
  }

  void retype(Instruction &instruction, ValueMapper &mapper) {
    if (auto *call = dyn_cast<CallBase>(&instruction))
      retypeAttributes(*call);
    if (isa<FPMathOperator>(instruction) && instruction.getType()->getScalarType()->isBFloatTy())
      instruction.copyFastMathFlags(FastMathFlags());
    mapper.remapInstruction(instruction);
  }

  DenseMap<Type *, Type *> types;
};

} // namespace

void retypeBFloats(Module &module) { Retyper().run(module); }

} // namespace clast::normalize
