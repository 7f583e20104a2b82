#include "compiler/lower/vulkan/checks/checks.h"

#include "compiler/ir/branches.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/calls.h"
#include "compiler/lower/vulkan/checks/extents.h"
#include "compiler/lower/vulkan/checks/shadow.h"
#include "compiler/lower/vulkan/work_items.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace clast::checks {
namespace {

/// A position is known to be aligned only so far.
constexpr uint32_t largestCell = 16;

/// Bisects the host's table for the last buffer that starts at or below the address.
Extent emitSearch(IRBuilderBase &builder, const WordBuffer &table, Value *address) {
  constexpr uint32_t rowWords = sizeof(AllocationRow) / sizeof(uint32_t);
  Type *type = address->getType();
  auto word = [&](uint32_t value) { return builder.getInt32(value); };
  auto read = [&](Value *row, size_t offset) {
    Value *index = builder.CreateAdd(builder.CreateMul(row, word(rowWords)),
                                     word(firstAllocationWord + offset / sizeof(uint32_t)));
    Value *low = builder.CreateZExt(table.load(builder, index), type);
    if (type->isIntegerTy(32))
      return low;
    Value *high = builder.CreateZExt(table.load(builder, builder.CreateAdd(index, word(1))), type);
    return builder.CreateOr(low, builder.CreateShl(high, 32));
  };
  auto startOf = [&](Value *row) { return read(row, offsetof(AllocationRow, address)); };
  auto sizeOf = [&](Value *row) { return read(row, offsetof(AllocationRow, size)); };
  // The first row is an empty one at 0.
  Value *row = ir::emitLoop(
      builder, {word(0), table.load(builder, word(0))},
      [&](ir::Values span) { return builder.CreateICmpUGT(span[1], word(1)); },
      [&](ir::Values span) -> ir::ValueList {
        Value *half = builder.CreateLShr(span[1], 1);
        Value *middle = builder.CreateAdd(span[0], half);
        Value *isBelow = builder.CreateICmpULE(startOf(middle), address);
        return {builder.CreateSelect(isBelow, middle, span[0]), builder.CreateSub(span[1], half)};
      })[0];
  auto objectAt = [&](ObjectKind kind, Value *at) {
    return builder.CreateOr(at, objectWord(kind));
  };
  const Extent own = {builder.CreateSub(address, startOf(row)), sizeOf(row),
                      objectAt(ObjectKind::Allocation, row)};

  Value *previous = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, row, word(1));
  Value *before = sizeOf(previous);
  Value *isEnd = builder.CreateICmpEQ(builder.CreateAdd(startOf(previous), before), address);
  const Extent both = {before, builder.CreateAdd(before, own.size),
                       objectAt(ObjectKind::Neighbours, previous)};
  const Extent none = {address, ConstantInt::get(type, 0), word(objectWord(ObjectKind::Unknown))};
  Value *isEither = builder.CreateAnd(isEnd, builder.CreateIsNull(own.position));
  const Extent found = emitChoice(builder, isEither, both, own);
  return emitChoice(builder, builder.CreateICmpULE(own.position, own.size), found, none);
}

class KernelLowering {
public:
  KernelLowering(Function &function, const Plan &plan, vulkan::Interface &interface,
                 const Findings &findings)
      : module(*function.getParent()), plan(plan), interface(interface), findings(findings),
        kernel(interface.kernelOf(function)), about(kernel.checks.emplace()) {
    about.addressBits = module.getDataLayout().getPointerSizeInBits();
    for (Function *reached : ir::calleesFirst(&function))
      for (Instruction &instruction : instructions(reached))
        if (stepOf(instruction))
          steps.push_back(cast<CallInst>(&instruction));
  }

  void run(const Checks &checks) {
    numberSites();
    if (has(Step::Begin)) {
      about.shadow = interface.newBinding(kernel);
      shadow.emplace(
          module, kernel,
          plan.localVariables.lookup(kernel.variantOf.empty() ? kernel.name : kernel.variantOf),
          interface.reflection, findings, checks);
    }
    for (CallInst *step : steps) {
      IRBuilder<> builder(step);
      ir::replaceCall(*step, lower(builder, *step));
    }
  }

private:
  bool has(Step wanted) const {
    return any_of(steps, [&](const CallInst *step) { return stepOf(*step) == wanted; });
  }

  void renumber(Use &site) {
    const uint32_t number = cast<ConstantInt>(site)->getZExtValue();
    if (number == noSite)
      return;
    auto [known, isNew] = numbers.try_emplace(number, about.sites.size());
    if (isNew)
      about.sites.push_back(plan.sites[number]);
    site = ConstantInt::get(site->getType(), known->second);
  }

  /// Those for races come first, as a stamp has few bits for them.
  void numberSites() {
    for (CallInst *step : steps)
      if (stepOf(*step) == Step::LocalAccess) {
        renumber(step->getArgOperandUse(0));
        about.bytesPerCell =
            MinAlign(about.bytesPerCell | largestCell, ir::constantArgument(*step, 7));
      }
    for (CallInst *step : steps)
      if (stepOf(*step) == Step::LocalAccess || stepOf(*step) == Step::Note)
        renumber(step->getArgOperandUse(stepOf(*step) == Step::Note ? 0 : 1));
  }

  void lowerNote(IRBuilderBase &builder, CallInst &note) const {
    Value *position = note.getArgOperand(3);
    Type *word = builder.getInt32Ty();
    Value *low = builder.CreateTrunc(position, word);
    Value *high = about.addressBits == 32
                      ? builder.getInt32(0)
                      : builder.CreateTrunc(builder.CreateLShr(position, 32), word);
    findings.emitNote(builder, note.getArgOperand(1), note.getArgOperand(0), note.getArgOperand(2),
                      low, high);
  }

  Value *lower(IRBuilderBase &builder, CallInst &step) {
    const SmallVector<Value *> given(step.args());
    switch (*stepOf(step)) {
    case Step::Search:
      if (!allocations)
        allocations.emplace(module, about.allocations.emplace(interface.newBinding(kernel)),
                            "allocations", /*isWritten=*/false);
      return emitSearch(builder, *allocations, given[0]).pack(builder);
    case Step::IsRunaway: return findings.emitIsRunaway(builder);
    case Step::Vote: return shadow->emitVote(builder, given[0], given[1]);
    case Step::Begin: shadow->emitBegin(builder, given[0], given[1]); break;
    case Step::Note: lowerNote(builder, step); break;
    case Step::LocalAccess:
      shadow->emitAccess(builder, step, about.sites[ir::constantArgument(step, 0)].access);
      break;
    case Step::Acquire:
      if (shadow)
        shadow->emitAcquire(builder);
      break;
    case Step::Report:
      if (!about.sites.empty())
        findings.emitReport(
            builder, {module, about.reports.emplace(interface.newBinding(kernel)), "reports"},
            about.sites.size(), given);
      break;
    default: break;
    }
    return nullptr;
  }

  Module &module;
  const Plan &plan;
  vulkan::Interface &interface;
  const Findings &findings;
  Kernel &kernel;
  KernelChecks &about;
  std::vector<CallInst *> steps;
  DenseMap<uint32_t, uint32_t> numbers;
  std::optional<Shadow> shadow;
  std::optional<WordBuffer> allocations;
};

/// A driver that knows the size of a `local` argument can drop most of its tests.
void specializeLocalSizes(Module &module, vulkan::Interface &interface) {
  constexpr ArgumentProperty size = ArgumentProperty::ExtentSizeLow;
  for (CallInst *read : ir::callsOf(module, ir::Primitive::ArgumentProperty)) {
    Kernel &kernel = interface.kernelOf(*read->getFunction());
    const uint32_t ordinal = ir::constantArgument(*read, 0);
    if (ArgumentProperty{ir::asPrimitive(*read)->code} != size ||
        kernel.arguments[ordinal].kind != ArgumentKind::Local)
      continue;
    std::vector<ImplicitArgument> &implicit = kernel.implicitArguments;
    auto known = find_if(implicit, [&](const ImplicitArgument &argument) {
      return argument.ordinal == ordinal && argument.property == size;
    });
    if (known == implicit.end())
      known = implicit.insert(
          known, {.ordinal = ordinal, .property = size, .specId = interface.newSpecId()});
    IRBuilder<> builder(read);
    ir::replaceCall(*read, vulkan::emitSpecConstant(builder, known->specId, 0));
  }
}

} // namespace

void lowerChecks(Module &module, const Plan &plan, vulkan::Interface &interface,
                 const Options &options) {
  if (!options.checks.any())
    return;
  const Findings findings(module);
  for (Function *kernel : ir::kernelsOf(module))
    KernelLowering(*kernel, plan, interface, findings).run(options.checks);
  ir::eraseUnused(module);
  specializeLocalSizes(module, interface);
}

} // namespace clast::checks
