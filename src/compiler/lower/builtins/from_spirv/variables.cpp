#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/table.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace clast::builtins {
namespace {

const Builtin *functionFor(spv::BuiltIn builtIn) {
  return findBuiltin([&](const Builtin &row) {
    return row.form.kind == Form::Variable && row.form.number == builtIn;
  });
}

/// Emits one component of a variable, or the whole of a scalar one. The index is an i32.
using ComponentReader = std::function<Value *(IRBuilderBase &, Value *index)>;

Value *callOpenCLC(IRBuilderBase &builder, const Builtin &function, Value *index) {
  Type *word = builder.getInt32Ty();
  Type *size = builder.getIntPtrTy(builder.GetInsertBlock()->getDataLayout());
  if (!function.parameters.empty())
    return ir::emitOverloadedCall(builder, function.name, size, {{index, false}});
  if (function.form.has(IsMask))
    return builder.CreateExtractElement(
        ir::emitOverloadedCall(builder, function.name, FixedVectorType::get(word, 4), {}), index);
  return ir::emitOverloadedCall(builder, function.name, function.form.has(OfSizeT) ? size : word,
                                {});
}

Value *emitComponent(IRBuilderBase &builder, const ComponentReader &function, Value *index,
                     Type *type) {
  return builder.CreateZExtOrTrunc(function(builder, index), type);
}

Value *emitRead(IRBuilderBase &builder, const ComponentReader &function, Value *first, Type *type) {
  auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return emitComponent(builder, function, first, type);
  Value *result = PoisonValue::get(type);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    Value *index = builder.CreateAdd(first, builder.getInt32(lane));
    result = builder.CreateInsertElement(
        result, emitComponent(builder, function, index, vector->getElementType()), lane);
  }
  return result;
}

class VariableRewriter {
public:
  VariableRewriter(const ComponentReader &function, unsigned componentBytes,
                   Diagnostics &diagnostics)
      : function(function), componentBytes(componentBytes), diagnostics(diagnostics) {}

  /// `offset` is the pointer's distance from the start of the variable, as an i32.
  void rewriteUsers(Value &pointer, Value *offset) {
    SmallVector<User *> users(pointer.users());
    for (User *user : users)
      if (auto *instruction = dyn_cast<Instruction>(user))
        rewrite(*instruction, offset);
  }

private:
  void rewrite(Instruction &user, Value *offset) {
    IRBuilder<> builder(&user);
    if (isa<LoadInst>(user) && user.getType()->isIntOrIntVectorTy()) {
      user.replaceAllUsesWith(emitLoad(builder, offset, user.getType()));
    } else if (isa<GetElementPtrInst>(user) && user.getType()->isPointerTy()) {
      Value *step = emitGEPOffset(&builder, user.getDataLayout(), &user);
      rewriteUsers(user, builder.CreateAdd(offset, builder.CreateTrunc(step, offset->getType())));
    } else if (isa<BitCastInst, AddrSpaceCastInst>(user)) {
      rewriteUsers(user, offset);
    } else {
      diagnostics.error(ir::locationOf(user), "a built-in variable can only be read as integers");
    }
    if (user.use_empty() && !user.isTerminator() && !diagnostics.hasErrors())
      user.eraseFromParent();
  }

  /// An optimizer may have narrowed a load to the low part of a component.
  Value *emitLoad(IRBuilderBase &builder, Value *offset, Type *type) {
    Value *first = builder.CreateUDiv(offset, builder.getInt32(componentBytes));
    auto *known = dyn_cast<ConstantInt>(offset);
    unsigned skippedBits = known ? known->getZExtValue() % componentBytes * 8 : 0;
    if (skippedBits == 0 || type->isVectorTy())
      return emitRead(builder, function, first, type);
    Value *whole = emitRead(builder, function, first, builder.getIntNTy(componentBytes * 8));
    return builder.CreateZExtOrTrunc(builder.CreateLShr(whole, skippedBits), type);
  }

  const ComponentReader &function;
  unsigned componentBytes;
  Diagnostics &diagnostics;
};

Type *componentOf(const GlobalVariable &variable) {
  Type *component = variable.getValueType();
  while (component->getNumContainedTypes() != 0)
    component = component->getContainedType(0);
  return component;
}

void rewriteVariable(GlobalVariable &variable, const ComponentReader &function,
                     Diagnostics &diagnostics) {
  Type *component = componentOf(variable);
  convertUsersOfConstantsToInstructions({&variable});
  VariableRewriter(function, std::max(component->getScalarSizeInBits() / 8, 1U), diagnostics)
      .rewriteUsers(variable, ConstantInt::get(Type::getInt32Ty(variable.getContext()), 0));
}

void rewriteCalls(Function &declaration, const ComponentReader &function, unsigned dimension) {
  for (CallInst *call : ir::callsTo(declaration)) {
    Value *first = call->arg_empty() ? nullptr : call->getArgOperand(0);
    if (!call->getType()->isIntOrIntVectorTy() || (first && !first->getType()->isIntegerTy()))
      continue;
    IRBuilder<> builder(call);
    first = first ? builder.CreateZExtOrTrunc(first, builder.getInt32Ty())
                  : builder.getInt32(dimension);
    ir::replaceCall(*call, emitRead(builder, function, first, call->getType()));
  }
}

void replaceByCalls(GlobalVariable &variable, Diagnostics &diagnostics) {
  Type *component = componentOf(variable);
  if (!component->isIntegerTy())
    return;
  rewriteVariable(
      variable,
      [&](IRBuilderBase &builder, Value *index) {
        SmallVector<ir::TypedArgument, 1> arguments;
        if (component != variable.getValueType())
          arguments.emplace_back(index);
        return ir::emitOverloadedCall(builder, variable.getName(), component, arguments);
      },
      diagnostics);
  variable.removeDeadConstantUsers();
  if (variable.use_empty())
    variable.eraseFromParent();
}

} // namespace

void readSpirvVariables(Module &module, Diagnostics &diagnostics) {
  SmallVector<GlobalObject *> globals(make_pointer_range(module.global_objects()));
  for (GlobalObject *global : globals) {
    std::optional<ir::SpirvVariable> name = ir::parseSpirvVariable(global->getName());
    const Builtin *function = name ? functionFor(name->builtIn) : nullptr;
    if (!function) {
      // OpenCL C has no function for those of Intel's extensions, and the writer takes calls.
      if (auto *variable = dyn_cast<GlobalVariable>(global);
          variable && name && ir::findBuiltIn(name->builtIn)->name.ends_with("INTEL"))
        replaceByCalls(*variable, diagnostics);
      continue;
    }
    const ComponentReader reader = [&](IRBuilderBase &builder, Value *index) {
      return callOpenCLC(builder, *function, index);
    };
    if (auto *variable = dyn_cast<GlobalVariable>(global))
      rewriteVariable(*variable, reader, diagnostics);
    else if (auto *declaration = dyn_cast<Function>(global); declaration && global->isDeclaration())
      rewriteCalls(*declaration, reader, name->dimension.value_or(0));
    global->removeDeadConstantUsers();
    if (global->use_empty() && global->isDeclaration())
      global->eraseFromParent();
  }
}

void callSpirvVariables(Module &module, Diagnostics &diagnostics) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals()))
    if (ir::parseSpirvVariable(variable.getName()))
      replaceByCalls(variable, diagnostics);
}

} // namespace clast::builtins
