#include "compiler/lower/vulkan/printf.h"
#include "clast/options.h"
#include "compiler/ir/branches.h"
#include "compiler/ir/primitives.h"
#include "compiler/lower/vulkan/constant_strings.h"
#include "compiler/lower/vulkan/faults.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <map>
#include <numeric>

using namespace llvm;

namespace clast::vulkan {
namespace {

constexpr unsigned wordSize = 4;

/// The next conversion in a format, from its percent sign to its letter. Empty if there is none.
StringRef nextConversion(StringRef format) {
  while (true) {
    format = format.substr(format.find('%'));
    const size_t last = format.find_first_of("%diouxXfFeEgGaAcsp", 1);
    if (last == StringRef::npos)
      return {};
    if (format[last] != '%')
      return format.take_front(last + 1);
    format = format.drop_front(last + 1);
  }
}

bool isPrintable(const Value *argument) {
  return argument->getType()->isPointerTy() || argument->getType()->getScalarSizeInBits() >= 8;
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

class StringTable {
public:
  explicit StringTable(std::vector<PrintfString> &strings) : strings(strings) {}

  uint32_t idOf(StringRef text, const std::vector<uint32_t> &argumentSizes = {}) {
    const auto [entry, isNew] = ids.try_emplace({text.str(), argumentSizes}, strings.size());
    if (isNew)
      strings.push_back({entry->second, text.str(), argumentSizes});
    return entry->second;
  }

private:
  std::vector<PrintfString> &strings;
  std::map<std::pair<std::string, std::vector<uint32_t>>, uint32_t> ids;
};

/// A record, and then any text that is not known until run time. That text becomes a record of `%c`
/// for each character, which every host can print.
struct Piece {
  std::vector<Value *> words = {nullptr};
  std::vector<uint32_t> argumentSizes;
  Value *text = nullptr;
  Value *length = nullptr;
  Value *padding = nullptr;
  bool padsOnTheRight = false;
};

/// What a call stores if its format is one particular string.
struct Message {
  Value *isChosen = nullptr;
  std::vector<Piece> pieces;
};

class CallLowering {
public:
  CallLowering(CallInst &call, StringTable &strings, const Options &options)
      : call(call), builder(&call), strings(strings),
        capacity(
            builder.getInt32(std::max(options.interface.printfBufferSize / wordSize, 1U) - 1)) {}

  void lower(Diagnostics &diagnostics) {
    const auto formats = findConstantStrings(*call.getArgOperand(0), *call.getModule());
    Value *stored = builder.getFalse();
    if (!formats)
      diagnostics.error(ir::locationOf(call), "printf's format must be a string constant");
    else if (!all_of(call.args(), isPrintable))
      diagnostics.error(ir::locationOf(call), "printf takes only numbers, vectors and pointers");
    else
      stored = print(*formats);
    if (!call.use_empty())
      call.replaceAllUsesWith(builder.CreateSExt(builder.CreateNot(stored), call.getType()));
    call.eraseFromParent();
  }

private:
  /// Stores the whole message or nothing, and gives which it was.
  Value *print(ArrayRef<ConstantString> formats) {
    std::vector<Message> messages;
    Value *size = builder.getInt32(0);
    for (const ConstantString &format : formats) {
      Value *pointer = call.getArgOperand(0);
      Value *address = builder.CreateAddrSpaceCast(format.address, pointer->getType());
      messages.push_back(plan(format.text, formats.size() == 1
                                               ? builder.getTrue()
                                               : builder.CreateICmpEQ(pointer, address)));
      Value *ownSize = sizeOf(messages.back());
      size = formats.size() == 1 ? ownSize
                                 : builder.CreateSelect(messages.back().isChosen, ownSize, size);
    }

    buffer = ir::emitPrintfBuffer(builder);
    Value *start = updateCount(AtomicRMWInst::Add, size);
    Value *fits = builder.CreateICmpULE(builder.CreateAdd(start, size), capacity);
    for (const Message &message : messages)
      ir::emitIf(builder, builder.CreateAnd(fits, message.isChosen),
                 [&] { store(message, start); });
    // The count must not wrap around, and the host must find records all the way to it.
    ir::emitIf(builder, builder.CreateNot(fits), [&] {
      emitFault(builder, LaunchFault::LostPrintf);
      updateCount(AtomicRMWInst::UMin, capacity);
      ir::emitCountedLoop(builder, start, capacity, builder.getInt32(1), [&](Value *position) {
        store(builder.getInt32(strings.idOf("")), position);
      });
    });
    return fits;
  }

  Message plan(StringRef format, Value *isChosen) {
    std::vector<Piece> pieces(1);
    const auto finishPiece = [&](StringRef text) {
      pieces.back().words[0] = builder.getInt32(strings.idOf(text, pieces.back().argumentSizes));
    };
    StringRef rest = format;
    for (Value *argument : drop_begin(call.args())) {
      const StringRef conversion = nextConversion(rest);
      if (conversion.empty())
        break;
      rest = rest.drop_front(conversion.end() - rest.begin());
      if (!conversion.ends_with("s") || !argument->getType()->isPointerTy()) {
        addArgument(pieces.back(), argument);
      } else if (const auto texts = isa<Constant>(argument)
                                        ? findConstantStrings(*argument, *call.getModule())
                                        : std::nullopt) {
        addArgument(pieces.back(), builder.getInt32(strings.idOf(texts->front().text)));
      } else {
        finishPiece(format.take_front(conversion.begin() - format.begin()));
        addText(pieces.back(), argument, conversion, isChosen);
        pieces.emplace_back();
        format = rest;
      }
    }
    finishPiece(format);
    return {isChosen, std::move(pieces)};
  }

  void addArgument(Piece &piece, Value *argument) {
    argument = storedForm(builder, argument);
    const unsigned count = argument->getType()->getPrimitiveSizeInBits() / 32;
    piece.argumentSizes.push_back(count * wordSize);
    if (count == 1)
      return piece.words.push_back(builder.CreateBitCast(argument, builder.getInt32Ty()));
    Value *words =
        builder.CreateBitCast(argument, FixedVectorType::get(builder.getInt32Ty(), count));
    for (unsigned index = 0; index < count; ++index)
      piece.words.push_back(builder.CreateExtractElement(words, index));
  }

  void addText(Piece &piece, Value *text, StringRef conversion, Value *isChosen) {
    auto [field, precisionDigits] = conversion.split('.');
    uint16_t width = 0;
    uint32_t precision = conversion.contains('.') ? 0 : INT32_MAX;
    field.ltrim("%-+ #0").consumeInteger(10, width);
    precisionDigits.consumeInteger(10, precision);

    piece.text = text;
    piece.length = ir::emitLoop(
        builder, {builder.getInt32(0), precision != 0 ? isChosen : builder.getFalse()},
        [](ir::Values state) { return state[1]; },
        [&](ir::Values state) -> ir::ValueList {
          Value *counts = builder.CreateIsNotNull(characterAt(text, state[0]));
          Value *length =
              builder.CreateAdd(state[0], builder.CreateZExt(counts, builder.getInt32Ty()));
          return {length, builder.CreateAnd(
                              counts, builder.CreateICmpULT(length, builder.getInt32(precision)))};
        })[0];
    piece.padsOnTheRight = field.contains('-');
    if (width != 0)
      piece.padding =
          builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.getInt32(width), piece.length);
  }

  Value *characterAt(Value *text, Value *index) {
    Value *byte = builder.CreateLoad(builder.getInt8Ty(), builder.CreatePtrAdd(text, index));
    return builder.CreateZExt(byte, builder.getInt32Ty());
  }

  Value *sizeOf(const Message &message) {
    Value *size = builder.getInt32(0);
    for (const Piece &piece : message.pieces) {
      size = builder.CreateAdd(size, builder.getInt32(piece.words.size()));
      for (Value *characters : {piece.length, piece.padding})
        if (characters)
          size = builder.CreateAdd(size, builder.CreateShl(characters, 1));
    }
    return size;
  }

  Value *updateCount(AtomicRMWInst::BinOp operation, Value *operand) {
    return builder.CreateAtomicRMW(operation, buffer, operand, Align(wordSize),
                                   AtomicOrdering::Monotonic,
                                   builder.getContext().getOrInsertSyncScopeID("device"));
  }

  // Each `store` gives the next position. Positions are in words, and start after the count.

  Value *store(Value *word, Value *position) {
    Value *next = builder.CreateAdd(position, builder.getInt32(1));
    builder.CreateStore(word, builder.CreateGEP(builder.getInt32Ty(), buffer, next));
    return next;
  }

  /// Without a text, the characters are spaces.
  Value *store(Value *text, Value *length, Value *position) {
    const auto after = [&](Value *count) {
      return builder.CreateAdd(position, builder.CreateShl(count, 1));
    };
    ir::emitCountedLoop(
        builder, builder.getInt32(0), length, builder.getInt32(1), [&](Value *index) {
          Value *character = text ? characterAt(text, index) : builder.getInt32(' ');
          store(character, store(builder.getInt32(strings.idOf("%c", {wordSize})), after(index)));
        });
    return after(length);
  }

  Value *store(const Message &message, Value *position) {
    for (const Piece &piece : message.pieces) {
      for (Value *word : piece.words)
        position = store(word, position);
      if (piece.padding && !piece.padsOnTheRight)
        position = store(nullptr, piece.padding, position);
      if (piece.text)
        position = store(piece.text, piece.length, position);
      if (piece.padding && piece.padsOnTheRight)
        position = store(nullptr, piece.padding, position);
    }
    return position;
  }

  CallInst &call;
  IRBuilder<> builder;
  StringTable &strings;
  Value *capacity;
  Value *buffer = nullptr;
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

  StringTable strings(reflection.printfStrings);
  for (CallInst *call : calls) {
    if (options.interface.enablePrintf) {
      CallLowering(*call, strings, options).lower(diagnostics);
      continue;
    }
    if (!options.language.suppressWarnings)
      diagnostics.warning(ir::locationOf(*call), "printf prints nothing without -enable-printf");
    call->replaceAllUsesWith(Constant::getNullValue(call->getType()));
    call->eraseFromParent();
  }
  if (printf->use_empty())
    printf->eraseFromParent();

  for (GlobalVariable &text : make_early_inc_range(module.globals())) {
    text.removeDeadConstantUsers();
    if (text.use_empty() && text.isConstant() && text.hasLocalLinkage())
      text.eraseFromParent();
  }
}

} // namespace clast::vulkan
