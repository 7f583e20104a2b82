#include "vulkan/printf.h"
#include "ir/primitives.h"
#include "vulkan/constant_strings.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include <numeric>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned wordSize = 4;

/// The final letter of each conversion in a format.
std::string specifiersOf(StringRef format) {
  std::string specifiers;
  while (!(format = format.split('%').second).empty()) {
    const size_t end = format.find_first_of("%diouxXfFeEgGaAcsp");
    if (end != StringRef::npos && format[end] != '%')
      specifiers += format[end];
    format = format.substr(end).substr(1);
  }
  return specifiers;
}

/// Gives an argument the form that it has in a record: a whole number of words.
Value *storedForm(IRBuilder<> &builder, Value *value) {
  Type *type = value->getType();
  if (type->isPointerTy())
    return builder.CreatePtrToInt(value,
                                  builder.getIntPtrTy(builder.GetInsertBlock()->getDataLayout()));
  // C's promotion to double adds nothing, and would make the module need doubles.
  if (auto *promotion = dyn_cast<FPExtInst>(value); promotion && !type->isVectorTy())
    return builder.CreateFPExt(promotion->getOperand(0), builder.getFloatTy());
  if (type->isHalfTy())
    return builder.CreateFPExt(value, builder.getFloatTy());
  if (type->isIntegerTy())
    return builder.CreateZExt(value, builder.getIntNTy(alignTo(type->getIntegerBitWidth(), 32)));
  const auto *vector = dyn_cast<FixedVectorType>(type);
  if (!vector)
    return value;
  const unsigned lanes = vector->getNumElements();
  SmallVector<int, 16> mask(
      std::max<unsigned>(PowerOf2Ceil(lanes), 32 / type->getScalarSizeInBits()), lanes);
  std::iota(mask.begin(), mask.begin() + lanes, 0);
  return builder.CreateShuffleVector(value, Constant::getNullValue(type), mask);
}

class PrintfLowering {
public:
  PrintfLowering(const Options &options, Reflection &reflection, Diagnostics &diagnostics)
      : capacity(std::max(options.interface.printfBufferSize / wordSize, 1U) - 1),
        strings(reflection.printfStrings), diagnostics(diagnostics) {}

  void lower(CallInst &call) {
    IRBuilder<> builder(&call);
    const std::vector<Value *> record = makeRecord(builder, call);
    Value *fits = record.empty() ? builder.getFalse() : append(builder, call, record);
    if (!call.use_empty())
      call.replaceAllUsesWith(builder.CreateSExt(builder.CreateNot(fits), call.getType()));
    call.eraseFromParent();
  }

private:
  /// The record's words, or none after an error.
  std::vector<Value *> makeRecord(IRBuilder<> &builder, CallInst &call) {
    Module &module = *call.getModule();
    const auto formats = findConstantStrings(*call.getArgOperand(0), module);
    if (!formats)
      return fail(call, "printf's format must be a string constant");

    std::vector<Value *> record(1);
    std::vector<uint32_t> sizes;
    for (Value *argument : drop_begin(call.args())) {
      const auto printsString = [&](const ConstantString &format) {
        return StringRef(specifiersOf(format.text)).substr(sizes.size()).starts_with("s");
      };
      if (argument->getType()->isPointerTy() && any_of(*formats, printsString)) {
        const auto texts = findConstantStrings(*argument, module);
        if (!texts)
          return fail(call, "printf's %s takes only string constants");
        argument = identify(builder, argument, *texts, {});
      } else if (argument->getType()->getScalarSizeInBits() == 0 &&
                 !argument->getType()->isPointerTy()) {
        return fail(call, "printf cannot print a " + ir::toString(*argument->getType()));
      }
      argument = storedForm(builder, argument);
      const unsigned words = argument->getType()->getPrimitiveSizeInBits() / 32;
      Value *split = builder.CreateBitCast(
          argument, words == 1
                        ? builder.getInt32Ty()
                        : static_cast<Type *>(FixedVectorType::get(builder.getInt32Ty(), words)));
      for (unsigned index = 0; index < words; ++index)
        record.push_back(words == 1 ? split : builder.CreateExtractElement(split, index));
      sizes.push_back(words * wordSize);
    }
    record[0] = identify(builder, call.getArgOperand(0), *formats, sizes);
    return record;
  }

  std::vector<Value *> fail(CallInst &call, std::string message) {
    diagnostics.error(ir::locationOf(call), std::move(message));
    return {};
  }

  /// The ID of the one among `candidates` that `pointer` points to.
  Value *identify(IRBuilder<> &builder, Value *pointer, ArrayRef<ConstantString> candidates,
                  const std::vector<uint32_t> &sizes) {
    Value *result = nullptr;
    for (const ConstantString &candidate : candidates) {
      const auto [entry, isNew] = ids.try_emplace({candidate.text, sizes}, strings.size());
      if (isNew)
        strings.push_back({entry->second, candidate.text, sizes});
      Value *id = builder.getInt32(entry->second);
      if (result) {
        Value *address = builder.CreateAddrSpaceCast(candidate.address, pointer->getType());
        id = builder.CreateSelect(builder.CreateICmpEQ(pointer, address), id, result);
      }
      result = id;
    }
    return result;
  }

  /// Stores a record if there is room for it, and gives whether there was.
  Value *append(IRBuilder<> &builder, CallInst &call, ArrayRef<Value *> record) const {
    Value *buffer = ir::emitPrintfBuffer(builder);
    const auto updateCount = [&](AtomicRMWInst::BinOp operation, uint32_t operand) {
      return builder.CreateAtomicRMW(operation, buffer, builder.getInt32(operand), Align(wordSize),
                                     AtomicOrdering::Monotonic,
                                     builder.getContext().getOrInsertSyncScopeID("device"));
    };
    Value *start = updateCount(AtomicRMWInst::Add, record.size());
    Value *fits = builder.CreateICmpULE(builder.CreateAdd(start, builder.getInt32(record.size())),
                                        builder.getInt32(capacity));
    const auto store = [&](size_t index) {
      Value *word = builder.CreateAdd(start, builder.getInt32(index + 1));
      builder.CreateStore(record[index], builder.CreateGEP(builder.getInt32Ty(), buffer, word));
    };

    Instruction *whenFitting = nullptr;
    Instruction *whenFull = nullptr;
    SplitBlockAndInsertIfThenElse(fits, call.getIterator(), &whenFitting, &whenFull);
    builder.SetInsertPoint(whenFitting);
    for (size_t index = 0; index < record.size(); ++index)
      store(index);
    // The count must not wrap around, and a record that is cut off needs its ID to show that it is.
    builder.SetInsertPoint(whenFull);
    updateCount(AtomicRMWInst::UMin, capacity);
    Value *begins = builder.CreateICmpULT(start, builder.getInt32(capacity));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(begins, whenFull->getIterator(), false));
    store(0);
    builder.SetInsertPoint(&call);
    return fits;
  }

  /// In words, after the count.
  uint32_t capacity;
  std::vector<PrintfString> &strings;
  Diagnostics &diagnostics;
  std::map<std::pair<std::string, std::vector<uint32_t>>, uint32_t> ids;
};

} // namespace

void lowerPrintf(Module &module, const Options &options, Reflection &reflection,
                 Diagnostics &diagnostics) {
  Function *printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration())
    return;
  std::vector<CallInst *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledOperand() == printf && !call->arg_empty() &&
          call->getArgOperand(0)->getType()->isPointerTy())
        calls.push_back(call);

  PrintfLowering lowering(options, reflection, diagnostics);
  for (CallInst *call : calls)
    lowering.lower(*call);
  if (printf->use_empty())
    printf->eraseFromParent();

  for (GlobalVariable &text : make_early_inc_range(module.globals())) {
    text.removeDeadConstantUsers();
    if (text.use_empty() && text.isConstant() && text.hasLocalLinkage())
      text.eraseFromParent();
  }
}

} // namespace clast::vulkan
