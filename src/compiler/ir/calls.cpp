#include "compiler/ir/calls.h"

#include "compiler/ir/types.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

#include <array>

using namespace llvm;

namespace clast::ir {
namespace {

// In the order of spv::FPRoundingMode.
constexpr std::array<StringLiteral, 4> roundingSuffixes = {"_rte", "_rtz", "_rtp", "_rtn"};

} // namespace

ConversionMode ConversionMode::fromName(StringRef name) {
  ConversionMode mode = {name.contains("_sat")};
  for (auto [index, suffix] : enumerate(roundingSuffixes))
    if (name.contains(suffix))
      mode.rounding = static_cast<spv::FPRoundingMode>(index);
  return mode;
}

std::string ConversionMode::suffix() const {
  return (saturates ? "_sat" : "") +
         (rounding ? roundingSuffixes[*rounding % roundingSuffixes.size()].str() : "");
}

std::optional<SpirvFunction> parseSpirvFunction(StringRef symbol) {
  StringRef name = baseName(symbol).split('.').first;
  if (!name.consume_front("__spirv_"))
    return std::nullopt;
  bool isOpenclStd = name.consume_front("ocl_");
  StringRef stem = name.take_front(name.find(isOpenclStd ? "_R" : "_"));
  const InstructionInfo *instruction =
      isOpenclStd ? findOpenclInstruction(stem.rtrim('_')) : findInstruction(stem);
  if (!instruction)
    return std::nullopt;
  return SpirvFunction{instruction, isOpenclStd, name.drop_front(stem.size())};
}

std::optional<SpirvVariable> parseSpirvVariable(StringRef symbol) {
  StringRef name = baseName(symbol).split('.').first;
  if (!name.consume_front("__spirv_"))
    return std::nullopt;
  name.consume_front("BuiltIn");
  auto [stem, axis] = name.split('_');
  const Enumerant *builtIn = findBuiltIn(stem);
  if (!builtIn)
    return std::nullopt;
  SpirvVariable variable = {static_cast<spv::BuiltIn>(builtIn->value)};
  if (axis == "x" || axis == "y" || axis == "z")
    variable.dimension = axis[0] - 'x';
  return variable;
}

Function *declare(Module &module, StringRef symbol, FunctionType *type) {
  std::string name = symbol.str();
  for (unsigned attempt = 1; GlobalValue *taken = module.getNamedValue(name); ++attempt) {
    if (auto *function = dyn_cast<Function>(taken);
        function && function->getFunctionType() == type && function->isDeclaration())
      return function;
    name = (symbol + "." + Twine(attempt)).str();
  }
  Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, module);
  function->setCallingConv(CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();
  return function;
}

CallInst *emitCall(IRBuilderBase &builder, Function *callee, ArrayRef<Value *> arguments) {
  CallInst *call = builder.CreateCall(callee, arguments);
  call->setCallingConv(callee->getCallingConv());
  call->setAttributes(callee->getAttributes().removeFnAttributes(callee->getContext()));
  return call;
}

CallInst *emitCall(IRBuilderBase &builder, StringRef symbol, Type *result,
                   ArrayRef<Value *> arguments) {
  SmallVector<Type *> parameters;
  for (Value *argument : arguments)
    parameters.push_back(argument->getType());
  Function *callee = declare(*builder.GetInsertBlock()->getModule(), symbol,
                             FunctionType::get(result, parameters, false));
  return emitCall(builder, callee, arguments);
}

TypedArgument::TypedArgument(Value *value, bool isSigned)
    : value(value), type(mangledTypeOf(value->getType(), isSigned)) {}

CallInst *emitOverloadedCall(IRBuilderBase &builder, StringRef name, Type *result,
                             ArrayRef<TypedArgument> arguments) {
  SmallVector<Value *> values;
  SmallVector<MangledType, 4> types;
  for (const TypedArgument &argument : arguments) {
    values.push_back(argument.value);
    types.push_back(argument.type);
  }
  return emitCall(builder, mangle(name, types), result, values);
}

bool hasClasses(ArrayRef<Value *> operands, StringRef classes) {
  return classes.size() <= operands.size() && all_of(zip(classes, operands), [](auto pair) {
           auto [letter, operand] = pair;
           const Type *type = operand->getType();
           return letter == 'i'   ? type->isIntOrIntVectorTy()
                  : letter == 'u' ? type->isIntegerTy()
                  : letter == 'f' ? type->isFPOrFPVectorTy()
                                  : letter == '.' || type->isPointerTy();
         });
}

SmallVector<CallInst *> callsTo(Function &function) {
  SmallVector<CallInst *> calls;
  for (Use &use : function.uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use))
      calls.push_back(call);
  return calls;
}

void replaceCall(CallInst &call, Value *result) {
  if (!call.getType()->isVoidTy())
    call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

} // namespace clast::ir
