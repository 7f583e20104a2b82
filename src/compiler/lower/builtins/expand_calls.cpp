#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/builtins/table.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::builtins {
namespace {

bool isNumber(const Type *type) {
  const Type *scalar = type->getScalarType();
  return scalar->isIntegerTy() || scalar->isHalfTy() || scalar->isFloatTy() || scalar->isDoubleTy();
}

bool hasClass(const Type *type, char letter) {
  switch (toLower(letter)) {
  case 'f': return isNumber(type) && type->isFPOrFPVectorTy();
  case 'i': return type->isIntOrIntVectorTy();
  case 'n': return isNumber(type);
  case 'u': return type->isIntegerTy();
  case 'p': return type->isPointerTy();
  default: return true;
  }
}

/// An entry of the table that fits a declaration.
struct Match {
  const Builtin *builtin = nullptr;
  StringRef suffix;
  /// The parameters with capital letters, and their common type.
  SmallVector<unsigned, 4> shared;
  Type *sharedType = nullptr;
};

bool share(Match &match, unsigned index, Type *type) {
  match.shared.push_back(index);
  if (!match.sharedType || match.sharedType == type->getScalarType())
    match.sharedType = type;
  return type == match.sharedType || type == match.sharedType->getScalarType();
}

bool matchParameters(Match &match, ArrayRef<Type *> types) {
  bool optional = false;
  unsigned index = 0;
  for (const char letter : match.builtin->parameters) {
    if (letter == '*')
      return true;
    if (letter == '|') {
      optional = true;
      continue;
    }
    if (index == types.size())
      return optional;
    if (!hasClass(types[index], letter) || (isUpper(letter) && !share(match, index, types[index])))
      return false;
    ++index;
  }
  return index == types.size();
}

std::optional<Match> findBuiltin(StringRef name, ArrayRef<Type *> types) {
  for (const Family family :
       {workItemBuiltins(), mathBuiltins(), commonBuiltins(), integerBuiltins(),
        geometricBuiltins(), relationalBuiltins(), conversionBuiltins(), memoryBuiltins(),
        synchronizationBuiltins(), atomicBuiltins(), subgroupBuiltins(), workGroupBuiltins(),
        unsupportedBuiltins()})
    for (const Builtin &builtin : family) {
      StringRef stem = builtin.name;
      if (stem.consume_back("*") ? !name.starts_with(stem) : name != stem)
        continue;
      Match match = {&builtin, name.drop_front(stem.size())};
      if (matchParameters(match, types))
        return match;
    }
  return std::nullopt;
}

/// Reads a name of C's math library, such as `erff`. Clang's `__builtin_erff` calls these, as does
/// a program that repeats a built-in's prototype.
std::optional<ir::MangledName> nameInLibm(const Function &declaration) {
  const ArrayRef<Type *> types = declaration.getFunctionType()->params();
  if (types.empty() || !types.front()->isFloatingPointTy())
    return std::nullopt;
  const Type *type = types.front();
  const StringRef symbol = declaration.getName();
  for (const Builtin &builtin : mathBuiltins())
    if (symbol == builtin.name || (type->isFloatTy() && symbol == (builtin.name + "f").str())) {
      ir::MangledName name = {builtin.name};
      name.parameters.assign(types.size(), ir::MangledType::floating(type->getScalarSizeInBits()));
      return name;
    }
  return std::nullopt;
}

/// Clang does not mangle its own names for keywords such as `to_global`.
std::optional<ir::MangledName> nameOf(const Function &declaration) {
  if (declaration.getName().starts_with("__"))
    return ir::MangledName{declaration.getName()};
  if (!declaration.getName().starts_with("_Z"))
    return nameInLibm(declaration);
  std::optional<ir::MangledName> name = ir::demangle(declaration.getName());
  return name && name->parameters.size() == declaration.arg_size() ? name : std::nullopt;
}

void expand(CallInst &instruction, const ir::MangledName &name, const Match &match,
            const Options &options, Diagnostics &diagnostics) {
  Call call(instruction, options, diagnostics);
  call.name = &name;
  call.suffix = match.suffix;
  call.code = match.builtin->code;
  call.arguments.assign(instruction.arg_begin(), instruction.arg_end());
  for (const unsigned index : match.shared)
    call.arguments[index] = call.splatLike(call[index], match.sharedType);

  Value *result = match.builtin->lower(call);
  if (!result)
    return;
  if (!instruction.getType()->isVoidTy()) {
    if (result == call.done() || result->getType() != instruction.getType())
      result = call.fail("is declared with the wrong result type");
    instruction.replaceAllUsesWith(result);
  }
  instruction.eraseFromParent();
}

} // namespace

std::optional<uint64_t> Call::constant(size_t index) const {
  const auto *value = index < arguments.size() ? dyn_cast<ConstantInt>(arguments[index]) : nullptr;
  return value ? std::optional(value->getLimitedValue()) : std::nullopt;
}

void Call::inheritFastMath() {
  if (isa<FPMathOperator>(original))
    setFastMathFlags(original.getFastMathFlags());
}

Value *Call::fail(const Twine &message) {
  diagnostics.error(ir::locationOf(original), ("'" + name->name + "' " + message).str());
  return resultType()->isVoidTy() ? done() : PoisonValue::get(resultType());
}

Value *lowerToIntrinsic(Call &call) {
  call.inheritFastMath();
  return call.CreateIntrinsic(call.code, {call[0]->getType()}, call.arguments);
}

void expandCallsOf(Function &declaration, const Options &options, Diagnostics &diagnostics) {
  const std::optional<ir::MangledName> name = nameOf(declaration);
  const std::optional<Match> match =
      name ? findBuiltin(name->name, declaration.getFunctionType()->params()) : std::nullopt;
  if (!match)
    return;

  SmallVector<CallInst *, 8> calls;
  for (Use &use : declaration.uses())
    if (auto *call = dyn_cast<CallInst>(use.getUser());
        call && call->isCallee(&use) && call->getCalledFunction())
      calls.push_back(call);
  // Uses are listed from the last to the first, and errors should come in the source's order.
  for (CallInst *call : reverse(calls))
    expand(*call, *name, *match, options, diagnostics);
}

void expandCalls(Module &module, const Options &options, Diagnostics &diagnostics) {
  SmallVector<Function *, 32> declarations;
  for (Function &function : module)
    if (function.isDeclaration() && !function.isIntrinsic())
      declarations.push_back(&function);
  for (Function *declaration : declarations)
    expandCallsOf(*declaration, options, diagnostics);
  for (Function *declaration : declarations)
    if (declaration->use_empty())
      declaration->eraseFromParent();
}

} // namespace clast::builtins
