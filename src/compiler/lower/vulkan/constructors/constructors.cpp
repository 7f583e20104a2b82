#include "compiler/lower/vulkan/constructors/constructors.h"

#include "compiler/ir/call_graph.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/builtins/builtins.h"
#include "compiler/lower/vulkan/constructors/constant_memory.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/CtorUtils.h>

#include <cmath>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr uint64_t maxSteps = 5'000'000;
constexpr uint64_t maxStackBytes = 256 << 20;
constexpr unsigned maxDepth = 1000;

using Constants = ArrayRef<Constant *>;

/// Those of the device's instructions that built-ins use, where the options or the device allow.
std::optional<double> evaluateGlsl(uint32_t instruction, double x, double y) {
  switch (instruction) {
  case GLSLstd450Acos: return std::acos(x);
  case GLSLstd450Acosh: return std::acosh(x);
  case GLSLstd450Asin: return std::asin(x);
  case GLSLstd450Asinh: return std::asinh(x);
  case GLSLstd450Atan: return std::atan(x);
  case GLSLstd450Atan2: return std::atan2(x, y);
  case GLSLstd450Atanh: return std::atanh(x);
  case GLSLstd450Cos: return std::cos(x);
  case GLSLstd450Cosh: return std::cosh(x);
  case GLSLstd450Exp: return std::exp(x);
  case GLSLstd450Exp2: return std::exp2(x);
  case GLSLstd450InverseSqrt: return 1 / std::sqrt(x);
  case GLSLstd450Log: return std::log(x);
  case GLSLstd450Log2: return std::log2(x);
  case GLSLstd450Pow: return std::pow(x, y);
  case GLSLstd450Sin: return std::sin(x);
  case GLSLstd450Sinh: return std::sinh(x);
  case GLSLstd450Tan: return std::tan(x);
  case GLSLstd450Tanh: return std::tanh(x);
  default: return std::nullopt;
  }
}

Constant *evaluateGlsl(uint32_t instruction, Constants operands) {
  Type *type = operands.front()->getType();
  const auto *vector = dyn_cast<FixedVectorType>(type);
  SmallVector<Constant *, 4> lanes;
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    const auto laneOf = [&](Constant *operand) {
      return dyn_cast_or_null<ConstantFP>(vector ? operand->getAggregateElement(lane) : operand);
    };
    const ConstantFP *x = laneOf(operands.front());
    const ConstantFP *y = laneOf(operands.back());
    const std::optional<double> result =
        x && y ? evaluateGlsl(instruction, x->getValue().convertToDouble(),
                              y->getValue().convertToDouble())
               : std::nullopt;
    if (!result)
      return nullptr;
    lanes.push_back(ConstantFP::get(type->getScalarType(), *result));
  }
  return vector ? ConstantVector::get(lanes) : lanes.front();
}

/// A function that gives a constant gives null when it cannot go on, and the first such place is
/// reported. An instruction without a value gives `nothing`.
class Interpreter {
public:
  Interpreter(Module &module, const Options &options, Diagnostics &diagnostics)
      : layout(module.getDataLayout()), memory(layout), options(options), diagnostics(diagnostics),
        nothing(ConstantTokenNone::get(module.getContext())) {}

  bool run(Function &constructor) { return call(constructor, {}) != nullptr; }

  void finish() {
    memory.commit();
    for (const std::unique_ptr<GlobalVariable> &variable : stack)
      variable->replaceAllUsesWith(Constant::getNullValue(variable->getType()));
  }

private:
  struct Frame : DenseMap<const Value *, Constant *> {
    Constant *valueOf(Value *value) const {
      auto *constant = dyn_cast<Constant>(value);
      return constant ? constant : lookup(value);
    }
  };

  Constant *call(Function &function, Constants arguments) {
    if (function.isDeclaration() || function.isVarArg() || function.arg_size() != arguments.size())
      return nullptr;
    Frame frame;
    for (auto [parameter, argument] : zip(function.args(), arguments)) {
      Type *copied = parameter.getParamByValType();
      Constant *value = copied ? allocate(layout.getTypeAllocSize(copied), parameter) : argument;
      if (!value || (copied && !memory.copy(value, argument, layout.getTypeAllocSize(copied))))
        return nullptr;
      frame[&parameter] = value;
    }
    for (BasicBlock *block = &function.getEntryBlock();;) {
      for (Instruction &instruction : make_range(block->getFirstNonPHIIt(), block->end())) {
        if (++steps > maxSteps)
          return fail(instruction, "it takes more than " + Twine(maxSteps) + " steps");
        if (instruction.isTerminator())
          break;
        Constant *result = execute(instruction, frame);
        if (!result)
          return fail(instruction, "this needs a device, or is undefined");
        frame[&instruction] = result;
      }
      Instruction &last = *block->getTerminator();
      if (auto *exit = dyn_cast<ReturnInst>(&last))
        return exit->getReturnValue() ? frame.valueOf(exit->getReturnValue()) : nothing;
      block = follow(last, frame);
      if (!block)
        return fail(last, "this depends on an unknown value");
    }
  }

  /// Gives the next block, having set its phis.
  static BasicBlock *follow(Instruction &terminator, Frame &frame) {
    if (!isa<BranchInst, SwitchInst>(terminator))
      return nullptr;
    BasicBlock *next = terminator.getSuccessor(0);
    if (terminator.getNumSuccessors() > 1) {
      auto *condition = dyn_cast<ConstantInt>(frame.valueOf(terminator.getOperand(0)));
      if (!condition)
        return nullptr;
      auto *choice = dyn_cast<SwitchInst>(&terminator);
      next = choice ? choice->findCaseValue(condition)->getCaseSuccessor()
                    : terminator.getSuccessor(condition->isZero() ? 1 : 0);
    }
    SmallVector<Constant *> incoming;
    for (PHINode &phi : next->phis())
      incoming.push_back(frame.valueOf(phi.getIncomingValueForBlock(terminator.getParent())));
    for (auto [phi, value] : zip(next->phis(), incoming))
      frame[&phi] = value;
    return next;
  }

  Constant *execute(Instruction &instruction, const Frame &frame) {
    if (isa<AssumeInst, LifetimeIntrinsic, NoAliasScopeDeclInst, FenceInst>(instruction))
      return nothing;
    SmallVector<Constant *, 4> x;
    for (Value *operand : instruction.operand_values())
      x.push_back(frame.valueOf(operand));
    if (is_contained(x, nullptr))
      return nullptr;
    switch (instruction.getOpcode()) {
    case Instruction::Alloca: {
      const auto size = cast<AllocaInst>(instruction).getAllocationSize(layout);
      return size ? allocate(*size, instruction) : nullptr;
    }
    case Instruction::Load: return memory.load(x[0], instruction.getType());
    case Instruction::Store: return memory.store(x[1], x[0]) ? nothing : nullptr;
    case Instruction::Call: return executeCall(cast<CallInst>(instruction), x);
    case Instruction::Freeze: return x[0];
    case Instruction::ICmp:
    case Instruction::Sub: replaceAddressesByOffsets(x[0], x[1]); [[fallthrough]];
    default: return ConstantFoldInstOperands(&instruction, x, layout);
    }
  }

  Constant *executeCall(CallInst &instruction, Constants x) {
    if (isa<MemIntrinsic>(instruction))
      return changeMemory(x) ? nothing : nullptr;
    auto *callee = dyn_cast<Function>(x.back()->stripPointerCasts());
    if (!callee || callee->getFunctionType() != instruction.getFunctionType() || depth == maxDepth)
      return nullptr;
    if (callee->isIntrinsic())
      return ConstantFoldInstOperands(&instruction, x, layout);
    if (const auto primitive = ir::asPrimitive(*callee))
      return primitive->primitive == ir::Primitive::GlslOp
                 ? evaluateGlsl(primitive->code, x.drop_back())
                 : nullptr;
    builtins::defineLibraryFunction(*callee, options, diagnostics);
    ++depth;
    Constant *result = call(*callee, x.drop_back());
    --depth;
    return result;
  }

  /// Takes the operands of a memcpy, a memmove or a memset.
  bool changeMemory(Constants x) {
    const auto *size = dyn_cast<ConstantInt>(x[2]);
    if (!size)
      return false;
    constexpr uint64_t bytesPerStep = 256;
    steps += size->getLimitedValue() / bytesPerStep;
    if (const auto *byte = dyn_cast<ConstantInt>(x[1]))
      return memory.fill(x[0], byte->getZExtValue(), size->getLimitedValue());
    return x[1]->getType()->isPointerTy() && memory.copy(x[0], x[1], size->getLimitedValue());
  }

  /// For a comparison or a difference, which LLVM does not fold across address spaces.
  void replaceAddressesByOffsets(Constant *&first, Constant *&second) const {
    const auto split = [&](Constant *value) -> std::pair<const Value *, APInt> {
      if (auto *cast = dyn_cast<PtrToIntOperator>(value))
        value = llvm::cast<Constant>(cast->getPointerOperand());
      if (!value->getType()->isPointerTy())
        return {nullptr, APInt()};
      APInt offset(layout.getIndexTypeSizeInBits(value->getType()), 0);
      const Value *base = value->stripAndAccumulateConstantOffsets(layout, offset, true);
      return {base, offset};
    };
    const auto [firstBase, firstOffset] = split(first);
    const auto [secondBase, secondOffset] = split(second);
    const bool isPointer = first->getType()->isPointerTy();
    if (!firstBase || !secondBase || (!isPointer && firstBase != secondBase))
      return;
    Type *type = isPointer ? layout.getIndexType(first->getType()) : first->getType();
    const bool differ =
        firstBase != secondBase && (isa<GlobalValue>(firstBase) || isa<GlobalValue>(secondBase));
    const unsigned width = type->getIntegerBitWidth();
    first = ConstantInt::get(type, differ ? APInt(width, 0) : firstOffset.sextOrTrunc(width));
    second = ConstantInt::get(type, differ ? APInt(width, 1) : secondOffset.sextOrTrunc(width));
  }

  Constant *allocate(uint64_t size, const Value &pointer) {
    if (size > maxStackBytes - stackBytes)
      return nullptr;
    stackBytes += size;
    Type *type = ArrayType::get(Type::getInt8Ty(pointer.getContext()), size);
    stack.push_back(std::make_unique<GlobalVariable>(
        type, false, GlobalValue::InternalLinkage, Constant::getNullValue(type), "",
        GlobalValue::NotThreadLocal, pointer.getType()->getPointerAddressSpace()));
    return stack.back().get();
  }

  Constant *fail(const Instruction &place, const Twine &reason) {
    if (!diagnostics.hasErrors())
      diagnostics.error(
          ir::locationOf(place),
          ("the constructor of a program-scope variable cannot run at compile time: " + reason)
              .str());
    return nullptr;
  }

  const DataLayout &layout;
  ConstantMemory memory;
  const Options &options;
  Diagnostics &diagnostics;
  Constant *nothing;
  std::vector<std::unique_ptr<GlobalVariable>> stack;
  uint64_t stackBytes = 0;
  uint64_t steps = 0;
  unsigned depth = 0;
};

} // namespace

void runConstructors(Module &module, const Options &options, Diagnostics &diagnostics) {
  if (!module.getNamedGlobal("llvm.global_ctors"))
    return;
  Interpreter interpreter(module, options, diagnostics);
  optimizeGlobalCtorsList(module, [&](uint32_t, Function *constructor) {
    return !diagnostics.hasErrors() && interpreter.run(*constructor);
  });
  interpreter.finish();
  GlobalVariable *list = module.getNamedGlobal("llvm.global_ctors");
  if (list->hasInitializer() && list->getInitializer()->getNumOperands() != 0 &&
      !diagnostics.hasErrors())
    diagnostics.error({module.getSourceFileName()},
                      "a constructor is not defined, or takes arguments");
  list->setLinkage(GlobalValue::InternalLinkage);
  ir::eraseUnused(module);
}

} // namespace clast::vulkan
