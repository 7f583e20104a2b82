#include "compiler/lower/vulkan/checks/findings.h"

#include "compiler/ir/branches.h"
#include "compiler/lower/vulkan/faults.h"
#include "model/check_layout.h"

using namespace llvm;

namespace clast::checks {

Findings::Findings(Module &module)
    : site(module, "site"), object(module, "object"), positionLow(module, "low"),
      positionHigh(module, "high"), roundsSinceBug(module, "rounds") {
  IRBuilder<> builder(module.getContext());
  note = startFunction(builder, module, "note", 4);
  Value *isFirst = builder.CreateAnd(builder.CreateIsNotNull(note->getArg(0)),
                                     builder.CreateIsNull(site.load(builder)));
  for (auto [word, given] : zip(std::array{site, object, positionLow, positionHigh}, note->args()))
    word.store(builder, builder.CreateSelect(isFirst, &given, word.load(builder)));
}

void Findings::emitNote(IRBuilderBase &builder, Value *isBug, Value *site, Value *object,
                        Value *low, Value *high) const {
  Value *number = builder.CreateAdd(site, builder.getInt32(1));
  builder.CreateCall(note,
                     {builder.CreateSelect(isBug, number, builder.getInt32(0)), object, low, high});
}

Value *Findings::emitIsRunaway(IRBuilderBase &builder) const {
  constexpr uint32_t mostRounds = 1024;
  Value *hasBug = builder.CreateIsNotNull(site.load(builder));
  Value *rounds = builder.CreateAdd(roundsSinceBug.load(builder),
                                    builder.CreateZExt(hasBug, builder.getInt32Ty()));
  roundsSinceBug.store(builder, rounds);
  return builder.CreateICmpUGT(rounds, builder.getInt32(mostRounds));
}

void Findings::emitReport(IRBuilderBase &builder, const WordBuffer &reports, uint32_t sites,
                          ArrayRef<Value *> ids) const {
  const ReportLayout layout{sites};
  auto word = [&](uint32_t value) { return builder.getInt32(value); };
  auto indexAt = [&](uint32_t start, Value *row, uint32_t stride) {
    return builder.CreateAdd(builder.CreateMul(row, word(stride)), word(start));
  };
  Value *number = site.load(builder);
  ir::emitIf(builder, builder.CreateIsNotNull(number), [&] {
    Value *own = builder.CreateSub(number, word(1));
    Value *counter = indexAt(ReportLayout::firstSiteCounter, own, ReportLayout::countersPerSite);
    Value *isEarliest =
        builder.CreateIsNull(reports.update(builder, AtomicRMWInst::Add, counter, word(1)));
    Value *rank = builder.CreateNot(ids.back());
    Value *isLowest =
        builder.CreateICmpUGT(rank, reports.update(builder, AtomicRMWInst::UMax,
                                                   builder.CreateAdd(counter, word(1)), rank));
    ir::emitIf(builder, builder.CreateOr(isEarliest, isLowest), [&] {
      // The launch's status may be in the host's memory, which is too slow for all to write.
      vulkan::emitFault(builder, LaunchFault::FailedCheck);
      Value *logged = reports.update(builder, AtomicRMWInst::Add, word(ReportLayout::logLength),
                                     builder.CreateSelect(isEarliest, word(0), word(1)));
      Value *row = builder.CreateSelect(isEarliest, own, builder.CreateAdd(logged, word(sites)));
      ir::emitIf(builder, builder.CreateICmpULT(row, word(sites + ReportLayout::logCapacity)), [&] {
        const std::array<Value *, ReportLayout::reportWords> report = {own,
                                                                       object.load(builder),
                                                                       positionLow.load(builder),
                                                                       positionHigh.load(builder),
                                                                       ids[0],
                                                                       ids[1],
                                                                       ids[2]};
        for (auto [index, value] : enumerate(report))
          reports.store(builder,
                        indexAt(layout.counterWords() + index, row, ReportLayout::reportWords),
                        value);
      });
    });
  });
}

} // namespace clast::checks
