#include "compiler/lower/vulkan/checks/shadow.h"

#include "compiler/ir/branches.h"
#include "compiler/lower/vulkan/checks/steps.h"

using namespace llvm;

namespace clast::checks {
namespace {

using Access = CheckSite::Access;

enum HeaderWord : uint32_t { LeadersPlace, VerdictWord };
enum CellWord : uint32_t { Writes, Reads, Atomics, LastWrite };

constexpr uint32_t noCell = ~0U;
constexpr uint32_t intervals = 1U << (32 - stamp::intervalShift);

Value *emitLocalIndex(IRBuilderBase &builder) {
  return ir::emitBuiltInVariable(builder, spv::BuiltInLocalInvocationIndex, builder.getInt32Ty());
}

Value *emitGroupIndex(IRBuilderBase &builder) {
  Type *triple = FixedVectorType::get(builder.getInt32Ty(), 3);
  Value *counts = ir::emitBuiltInVariable(builder, spv::BuiltInNumWorkgroups, triple);
  Value *group = ir::emitBuiltInVariable(builder, spv::BuiltInWorkgroupId, triple);
  Value *index = builder.CreateExtractElement(group, 2);
  for (uint64_t dimension : {1, 0}) {
    index = builder.CreateMul(index, builder.CreateExtractElement(counts, dimension));
    index = builder.CreateAdd(index, builder.CreateExtractElement(group, dimension));
  }
  return index;
}

void emitShadowBarrier(IRBuilderBase &builder) {
  emitGroupBarrier(builder, spv::ScopeWorkgroup, spv::MemorySemanticsUniformMemoryMask);
}

Value *emitPlus(IRBuilderBase &builder, Value *value, uint32_t more) {
  return builder.CreateAdd(value, builder.getInt32(more));
}

} // namespace

/// Defines the function that records one kind of access.
class Shadow::AccessEmitter {
public:
  enum Parameter { RaceSite, UnwrittenSite, Object, Position, FirstCell, Cells, Hash, Count };

  AccessEmitter(const Shadow &shadow, Access access)
      : shadow(shadow), access(access), builder(shadow.module.getContext()),
        function(startFunction(builder, shadow.module, "access", Count)) {}

  Function *define(bool wantsWritten) {
    id = emitLocalIndex(builder);
    interval = shadow.interval.load(builder);
    party = shadow.party.load(builder);
    Value *end = builder.CreateAdd(given(FirstCell), given(Cells));
    const ir::ValueList found = ir::emitLoop(
        builder, {given(FirstCell), builder.getInt32(0), builder.getInt32(0)},
        [&](ir::Values state) { return builder.CreateICmpULT(state[0], end); },
        [&](ir::Values state) -> ir::ValueList {
          cell = state[0];
          rival = state[1];
          written = state[2];
          visitCell(wantsWritten);
          return {emitPlus(builder, cell, 1), rival, written};
        });
    Value *isUnordered = builder.CreateIsNull(shadow.hasAcquired.load(builder));
    if (shadow.checks.races)
      note(builder.CreateAnd(builder.CreateIsNotNull(found[1]), isUnordered), RaceSite, found[1]);
    // A struct or a vector may have parts that are never set, and never used.
    if (wantsWritten)
      note(builder.CreateAnd(builder.CreateIsNull(found[2]), builder.CreateIsNotNull(given(Cells))),
           UnwrittenSite, builder.getInt32(0));
    return function;
  }

private:
  Value *given(Parameter parameter) const { return function->getArg(parameter); }
  Value *indexOf(CellWord word) { return shadow.emitIndex(builder, cell, word); }
  Value *load(CellWord word) { return shadow.words.loadAtomically(builder, indexOf(word)); }
  Value *update(AtomicRMWInst::BinOp operation, CellWord word, Value *value) {
    return shadow.words.update(builder, operation, indexOf(word), value);
  }

  void note(Value *isBug, Parameter site, Value *other) {
    shadow.findings.emitNote(builder, isBug, given(site), given(Object), given(Position), other);
  }

  Value *stampWith(Value *lowBits) {
    Value *when = builder.CreateShl(interval, stamp::intervalShift);
    Value *who = builder.CreateShl(builder.CreateAnd(id, stamp::idMask), stamp::idShift);
    return builder.CreateOr(builder.CreateOr(when, who), lowBits);
  }

  Value *isCurrent(Value *stamp) {
    return builder.CreateICmpEQ(builder.CreateLShr(stamp, stamp::intervalShift), interval);
  }

  Value *hasSeveral(Value *stamp) {
    return builder.CreateIsNotNull(builder.CreateAnd(stamp, stamp::several));
  }

  /// Whether another work-item has had a part in a stamp since the last barrier.
  Value *isOfOthers(Value *stamp) {
    auto partyOf = [&](Value *who) {
      return builder.CreateUDiv(builder.CreateAnd(who, stamp::idMask), party);
    };
    Value *other = partyOf(builder.CreateLShr(stamp, stamp::idShift));
    Value *differs = builder.CreateICmpNE(other, partyOf(id));
    Value *current = isCurrent(stamp);
    return builder.CreateAnd(current, builder.CreateOr(differs, hasSeveral(stamp)));
  }

  /// Gives the stamp that was there.
  Value *leaveStamp(CellWord word) {
    Value *site = builder.CreateBinaryIntrinsic(Intrinsic::umin, given(RaceSite),
                                                builder.getInt32(stamp::siteMask));
    Value *own = stampWith(site);
    Value *old = update(AtomicRMWInst::UMax, word, own);
    Value *isSecond = isOfOthers(old);
    isSecond = builder.CreateAnd(isSecond, builder.CreateNot(hasSeveral(old)));
    ir::emitIf(builder, isSecond,
               [&] { update(AtomicRMWInst::UMax, word, builder.CreateOr(old, stamp::several)); });
    return old;
  }

  void raceWith(Value *stamp) { rival = builder.CreateSelect(isOfOthers(stamp), stamp, rival); }

  void visitWrite() {
    constexpr uint32_t goldenRatio = 0x9E3779B1;
    Value *hash = builder.CreateLShr(builder.CreateMul(given(Hash), builder.getInt32(goldenRatio)),
                                     32 - stamp::idShift);
    if (!shadow.checks.races) {
      update(AtomicRMWInst::Xchg, LastWrite, stampWith(hash));
      return;
    }
    leaveStamp(Writes);
    Value *last = update(AtomicRMWInst::Xchg, LastWrite, stampWith(hash));
    Value *differs = builder.CreateICmpNE(builder.CreateAnd(last, stamp::siteMask), hash);
    // The site is the last writer's only if the stamp of all writes is.
    Value *writes = load(Writes);
    Value *isSame = builder.CreateIsNull(
        builder.CreateAnd(builder.CreateXor(writes, last), stamp::idMask << stamp::idShift));
    Value *other = builder.CreateSelect(isSame, writes, builder.CreateOr(last, stamp::siteMask));
    rival = builder.CreateSelect(builder.CreateAnd(isOfOthers(last), differs), other, rival);
    raceWith(load(Reads));
    raceWith(load(Atomics));
  }

  void visitCell(bool wantsWritten) {
    if (access == Access::Write)
      return visitWrite();
    const bool races = shadow.checks.races;
    if (access == Access::Read && races) {
      // Many read one cell, and all but the first two have nothing to add.
      Value *reads = load(Reads);
      Value *isFull = isCurrent(reads);
      isFull = builder.CreateAnd(isFull, hasSeveral(reads));
      ir::emitIf(builder, builder.CreateNot(isFull), [&] { leaveStamp(Reads); });
    }
    const bool changes = access == Access::AtomicWrite || access == Access::AtomicUpdate;
    Value *atomics = changes ? leaveStamp(Atomics) : load(Atomics);
    if (races && access == Access::Read)
      raceWith(atomics);
    if (races && changes)
      raceWith(load(Reads));
    if (races)
      raceWith(load(Writes));
    if (wantsWritten)
      written = builder.CreateOr(builder.CreateOr(atomics, load(LastWrite)), written);
  }

  const Shadow &shadow;
  Access access;
  IRBuilder<> builder;
  Function *function;
  Value *id = nullptr, *interval = nullptr, *party = nullptr;
  /// The cell that is visited, a stamp that the access races with, and whether any was written.
  Value *cell = nullptr, *rival = nullptr, *written = nullptr;
};

Shadow::Shadow(Module &module, Kernel &kernel, ArrayRef<uint32_t> variables,
               const Reflection &reflection, const Findings &findings, const Checks &checks)
    : module(module), kernel(kernel), findings(findings), checks(checks),
      words(module, *kernel.checks->shadow, "shadow"), bytesPerCell(kernel.checks->bytesPerCell),
      start(module, "start"), groupSize(module, "group"), party(module, "party"),
      interval(module, "interval"), hasAcquired(module, "acquired") {
  for (uint32_t variable : bytesPerCell != 0 ? variables : ArrayRef<uint32_t>()) {
    firstCells[objectWord(ObjectKind::Variable, variable)] = kernel.checks->variableCells;
    kernel.checks->variableCells +=
        divideCeil(reflection.checkedVariables[variable].size, bytesPerCell);
  }
}

Value *Shadow::emitFirstCell(IRBuilderBase &builder, Value *object) const {
  Value *first = builder.getInt32(noCell);
  auto offer = [&](uint32_t word, Value *cell) {
    if (const auto *known = dyn_cast_or_null<ConstantInt>(object))
      first = known->equalsInt(word) ? cell : first;
    else if (object)
      first =
          builder.CreateSelect(builder.CreateICmpEQ(object, builder.getInt32(word)), cell, first);
  };
  for (auto [word, cell] : firstCells)
    offer(word, builder.getInt32(cell));
  Value *end = builder.getInt32(kernel.checks->variableCells);
  for (const clast::Argument &argument : kernel.arguments) {
    if (argument.kind != ArgumentKind::Local || bytesPerCell == 0)
      continue;
    offer(objectWord(ObjectKind::Argument, argument.ordinal), end);
    Value *bytes =
        ir::emitArgumentProperty(builder, ArgumentProperty::ExtentSizeLow, argument.ordinal);
    end = builder.CreateAdd(
        end, builder.CreateLShr(emitPlus(builder, bytes, bytesPerCell - 1), Log2_32(bytesPerCell)));
  }
  return object ? first : end;
}

Value *Shadow::emitIndex(IRBuilderBase &builder, Value *cell, uint32_t word) const {
  Value *own = builder.CreateMul(cell, builder.getInt32(wordsPerCell));
  return emitPlus(builder, builder.CreateAdd(start.load(builder), own), shadowHeaderWords + word);
}

void Shadow::emitBegin(IRBuilderBase &builder, Value *size, Value *partySize) {
  Value *cells = emitFirstCell(builder, nullptr);
  Value *length = emitPlus(builder, builder.CreateMul(cells, builder.getInt32(wordsPerCell)),
                           shadowHeaderWords);
  Value *first = builder.CreateMul(emitGroupIndex(builder), length);
  start.store(builder, first);
  groupSize.store(builder, size);
  party.store(builder, partySize);
  interval.store(builder, builder.getInt32(1));
  static_assert(shadowHeaderWords == wordsPerCell, "the header is cleared like a cell");
  ir::emitCountedLoop(
      builder, emitLocalIndex(builder), emitPlus(builder, cells, 1), size, [&](Value *row) {
        Value *at =
            builder.CreateAdd(first, builder.CreateMul(row, builder.getInt32(wordsPerCell)));
        for (uint32_t word = 0; word < wordsPerCell; ++word)
          words.store(builder, emitPlus(builder, at, word), builder.getInt32(0));
      });
  emitShadowBarrier(builder);
}

/// When the numbers of intervals run out, the cells keep only whether they were written.
void Shadow::emitNextInterval(IRBuilderBase &builder) const {
  Value *next = emitPlus(builder, interval.load(builder), 1);
  Value *runsOut = builder.CreateICmpEQ(next, builder.getInt32(intervals));
  interval.store(builder, builder.CreateSelect(runsOut, builder.getInt32(1), next));
  hasAcquired.store(builder, builder.getInt32(0));
  ir::emitIf(builder, runsOut, [&] {
    Value *first = emitLocalIndex(builder);
    Value *cells = emitFirstCell(builder, nullptr);
    ir::emitCountedLoop(builder, first, cells, groupSize.load(builder), [&](Value *cell) {
      Value *written = words.load(builder, emitIndex(builder, cell, LastWrite));
      written = builder.CreateOr(written, words.load(builder, emitIndex(builder, cell, Atomics)));
      for (CellWord word : {Writes, Reads, Atomics})
        words.store(builder, emitIndex(builder, cell, word), builder.getInt32(0));
      words.store(builder, emitIndex(builder, cell, LastWrite),
                  builder.CreateZExt(builder.CreateIsNotNull(written), builder.getInt32Ty()));
    });
  });
}

Value *Shadow::emitVote(IRBuilderBase &builder, Value *place, Value *hasTrapped) {
  Value *leaders = emitPlus(builder, start.load(builder), LeadersPlace);
  Value *verdict = emitPlus(builder, start.load(builder), VerdictWord);
  ir::emitIf(builder, builder.CreateIsNull(emitLocalIndex(builder)),
             [&] { words.store(builder, leaders, place); });
  emitShadowBarrier(builder);
  Value *differs = builder.CreateICmpNE(words.loadAtomically(builder, leaders), place);
  ir::emitIf(builder, builder.CreateOr(differs, hasTrapped), [&] {
    words.update(
        builder, AtomicRMWInst::UMax, verdict,
        builder.CreateSelect(hasTrapped, builder.getInt32(Trapped), builder.getInt32(Diverged)));
  });
  if (bytesPerCell != 0)
    emitNextInterval(builder);
  emitShadowBarrier(builder);
  return words.loadAtomically(builder, verdict);
}

void Shadow::emitAcquire(IRBuilderBase &builder) const {
  hasAcquired.store(builder, builder.getInt32(1));
}

void Shadow::emitAccess(IRBuilderBase &builder, CallInst &step, Access access) {
  Value *object = step.getArgOperand(3);
  Value *first = emitFirstCell(builder, object);
  Value *isLocal = builder.CreateICmpNE(first, builder.getInt32(noCell));
  if (isLocal == builder.getFalse())
    return;
  const bool wantsWritten = ir::constantArgument(step, 1) != noSite;
  Function *&function = accessFunctions[{access, wantsWritten}];
  if (!function)
    function = AccessEmitter(*this, access).define(wantsWritten);
  const unsigned shift = Log2_32(bytesPerCell);
  ir::emitIf(builder, builder.CreateAnd(step.getArgOperand(2), isLocal), [&] {
    Value *position = builder.CreateTrunc(step.getArgOperand(4), builder.getInt32Ty());
    builder.CreateCall(function,
                       {step.getArgOperand(0), step.getArgOperand(1), object, position,
                        builder.CreateAdd(first, builder.CreateLShr(position, shift)),
                        builder.CreateLShr(step.getArgOperand(5), shift), step.getArgOperand(6)});
  });
}

} // namespace clast::checks
