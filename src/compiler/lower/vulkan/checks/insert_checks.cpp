#include "compiler/lower/vulkan/checks/checks.h"

#include "clast/options.h"
#include "compiler/ir/call_graph.h"
#include "compiler/ir/conventions.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/promote.h"
#include "compiler/ir/reach.h"
#include "compiler/ir/synchronization.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/transforms/optimize.h"
#include "compiler/lower/transforms/pass_runner.h"
#include "compiler/lower/vulkan/checks/extents.h"
#include "compiler/lower/vulkan/checks/guards.h"
#include "compiler/lower/vulkan/checks/sites.h"
#include "compiler/lower/vulkan/checks/used_lanes.h"
#include "compiler/lower/vulkan/memory/usage.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace clast::checks {
namespace {

using Kind = CheckSite::Kind;
using Access = CheckSite::Access;

/// One pointer's part in an instruction.
struct Touch {
  Value *pointer;
  Value *bytes;
  Align alignment;
  Access access;
};

Access accessOf(const Instruction &instruction) {
  if (isa<LoadInst>(instruction))
    return instruction.isAtomic() ? Access::AtomicRead : Access::Read;
  if (isa<StoreInst>(instruction))
    return instruction.isAtomic() ? Access::AtomicWrite : Access::Write;
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getOperation() == AtomicRMWInst::Xchg ? Access::AtomicWrite
                                                                 : Access::AtomicUpdate;
}

SmallVector<Touch, 2> touchesOf(Instruction &instruction) {
  SmallVector<Touch, 2> touches;
  if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
    touches.push_back({copy->getRawSource(), copy->getLength(), copy->getSourceAlign().valueOrOne(),
                       Access::Read});
  if (auto *fill = dyn_cast<MemIntrinsic>(&instruction))
    touches.push_back(
        {fill->getRawDest(), fill->getLength(), fill->getDestAlign().valueOrOne(), Access::Write});
  if (Value *pointer = vulkan::accessedPointer(instruction);
      pointer && !vulkan::accessedType(instruction)->isTargetExtTy()) {
    const DataLayout &layout = instruction.getDataLayout();
    const uint64_t bytes = layout.getTypeStoreSize(vulkan::accessedType(instruction));
    touches.push_back({pointer, ConstantInt::get(layout.getIntPtrType(pointer->getType()), bytes),
                       isa<LoadInst, StoreInst>(instruction) ? getLoadStoreAlignment(&instruction)
                                                             : Align(PowerOf2Ceil(bytes)),
                       accessOf(instruction)});
  }
  return touches;
}

/// Whether a work-item could wait with an atomic, which then orders it after another.
bool mayAcquire(Instruction &atomic) {
  if (atomic.use_empty())
    return false;
  constexpr size_t mostSteps = 32;
  SmallSetVector<User *, 8> steps;
  steps.insert(&atomic);
  for (size_t next = 0; next < steps.size() && next < mostSteps; ++next)
    for (User *user : steps[next]->users()) {
      if (isa<BranchInst, SwitchInst>(user))
        return true;
      if (auto *end = dyn_cast<ReturnInst>(user))
        steps.insert_range(end->getFunction()->users());
      else if (!user->getType()->isPointerTy())
        steps.insert(user);
    }
  return steps.size() > mostSteps;
}

Value *emitMixed(IRBuilderBase &builder, Value *hash, Value *word) {
  return builder.CreateAdd(builder.CreateMul(hash, builder.getInt32(31)), word);
}

Value *emitHash(IRBuilderBase &builder, Value *value) {
  Type *word = builder.getInt32Ty();
  if (value->getType()->isPointerTy())
    value = builder.CreatePtrToInt(value, word);
  Type *type = value->getType();
  if (!type->isIntOrIntVectorTy() && !type->isFPOrFPVectorTy())
    return builder.getInt32(0);
  Value *hash = builder.getInt32(0);
  const auto *vector = dyn_cast<FixedVectorType>(type);
  const auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    // A vector of three is stored with a lane of padding.
    if (shuffle && shuffle->getMaskValue(lane) == PoisonMaskElem)
      continue;
    Value *bits = builder.CreateBitCast(vector ? builder.CreateExtractElement(value, lane) : value,
                                        builder.getIntNTy(type->getScalarSizeInBits()));
    if (type->getScalarSizeInBits() > 32)
      bits = builder.CreateXor(bits, builder.CreateLShr(bits, 32));
    hash = emitMixed(builder, hash, builder.CreateZExtOrTrunc(builder.CreateFreeze(bits), word));
  }
  return hash;
}

/// Of what an instruction writes: writes of one value do not race with each other.
Value *emitWrittenHash(IRBuilderBase &builder, Instruction &write) {
  if (auto *copy = dyn_cast<MemTransferInst>(&write)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    if (!length || length->isZero())
      return builder.getInt32(0);
    const Align alignment = copy->getSourceAlign().valueOrOne();
    constexpr uint64_t mostPieces = 16;
    const uint64_t piece = MinAlign(alignment.value(), length->getZExtValue() | 4);
    Value *hash = builder.getInt32(0);
    for (uint64_t index = 0; index < std::min(length->getZExtValue() / piece, mostPieces);
         ++index) {
      Value *at =
          builder.CreateConstGEP1_64(builder.getInt8Ty(), copy->getRawSource(), index * piece);
      Value *bits = builder.CreateAlignedLoad(builder.getIntNTy(8 * piece), at, Align(piece));
      hash = emitMixed(builder, hash, emitHash(builder, bits));
    }
    return hash;
  }
  return emitHash(builder, write.getOperand(isa<StoreInst>(write) ? 0 : 1));
}

/// A callee copies what it takes by value, and that read is the caller's.
void copyByValueArguments(CallInst &call) {
  for (Use &argument : call.args()) {
    Type *type = call.getParamByValType(argument.getOperandNo());
    const DataLayout &layout = call.getDataLayout();
    if (!type || surelyFits(argument, layout.getTypeAllocSize(type), Align(1), layout))
      continue;
    AllocaInst *copy = ir::createAlloca(*call.getFunction(), type);
    const Align alignment = call.getParamAlign(argument.getOperandNo()).valueOrOne();
    copy->setAlignment(std::max(copy->getAlign(), alignment));
    IRBuilder<> builder(&call);
    builder.CreateMemCpy(copy, alignment, argument, alignment, layout.getTypeAllocSize(type));
    argument = builder.CreateAddrSpaceCast(copy, argument->getType());
  }
}

/// Takes away what would let an optimizer assume that the function has no bug.
void prepare(Function &function) {
  constexpr size_t fewPhiInputs = 50000;
  function.addFnAttr(Attribute::NullPointerIsValid);
  removeUnreachableBlocks(function);
  transforms::storeSingleLanes(function);
  ir::promoteVariables(function, fewPhiInputs + 2 * size_t{function.getInstructionCount()});
  for (Instruction &instruction : instructions(function))
    if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      address->setNoWrapFlags(GEPNoWrapFlags::none());
    else if (ir::definedCallee(instruction))
      copyByValueArguments(cast<CallInst>(instruction));
}

class Inserter {
public:
  Inserter(Function &function, Sites &sites, Reflection &reflection, const Checks &checks)
      : function(function), sites(sites), checks(checks), extents(function, reflection),
        builder(function.getContext()) {}

  void run() {
    SmallVector<Instruction *> original(make_pointer_range(instructions(function)));
    for (const Instruction *load : original)
      if (isa<LoadInst>(load) && isa<FixedVectorType>(load->getType()))
        usedBytes[load] = usedBytesOf(*cast<LoadInst>(load));
    // From the end, so that splitting a block moves each instruction once.
    for (Instruction *instruction : reverse(original)) {
      builder.SetInsertPoint(instruction);
      if (checks.division && instruction->isIntDivRem())
        checkDivision(*instruction);
      else if (checks.barriers && isBarrier(*instruction, spv::ScopeWorkgroup))
        markBarrier(*instruction);
      else if (checks.bounds)
        checkAccess(*instruction);
    }
    extents.finish();
  }

private:
  void checkDivision(Instruction &division) {
    Value *divisor = division.getOperand(1);
    Value *isZero = builder.CreateIsNull(divisor);
    if (auto *known = dyn_cast<Constant>(isZero); known && known->isNullValue())
      return;
    Value *anyIsZero = isZero;
    if (const auto *vector = dyn_cast<FixedVectorType>(isZero->getType())) {
      anyIsZero = builder.getFalse();
      for (unsigned lane = 0; lane < vector->getNumElements(); ++lane)
        anyIsZero = builder.CreateOr(builder.CreateExtractElement(isZero, lane), anyIsZero);
    }
    emitNote(builder, sites.add(division, {Kind::Division}), anyIsZero);
    division.setOperand(
        1, builder.CreateSelect(isZero, ConstantInt::get(divisor->getType(), 1), divisor));
  }

  void markBarrier(Instruction &barrier) {
    builder.SetInsertPoint(barrier.getNextNode());
    emitStep(builder, Step::Barrier, builder.getInt32(sites.add(barrier, {Kind::Barrier})));
  }

  Value *addSite(Instruction &at, Kind kind, const Touch &touch) {
    const auto *bytes = dyn_cast<ConstantInt>(touch.bytes);
    return builder.getInt32(
        sites.add(at, {kind, touch.access,
                       bytes ? static_cast<uint32_t>(bytes->getLimitedValue(UINT32_MAX)) : 0,
                       static_cast<uint32_t>(touch.alignment.value())}));
  }

  bool needsTest(const Touch &touch) const {
    const auto *bytes = dyn_cast<ConstantInt>(touch.bytes);
    return !bytes || (!bytes->isZero() && !surelyFits(touch.pointer, bytes->getZExtValue(),
                                                      touch.alignment, function.getDataLayout()));
  }

  void checkAccess(Instruction &access) {
    SmallVector<Touch, 2> touches = touchesOf(access);
    erase_if(touches, [](const Touch &touch) { return isCompilersOwn(touch.pointer); });
    if (touches.empty())
      return;
    const bool isMarked = isGuardedLate(access) && !isa<UndefValue>(touches[0].pointer);
    SmallVector<std::tuple<Value *, Value *, Extent>, 2> tests;
    Value *allFit = nullptr;
    for (const Touch &touch : make_filter_range(touches, [&](auto &it) { return needsTest(it); })) {
      Value *site = addSite(access, Kind::Bounds, touch);
      if (isMarked) {
        emitStep(builder, Step::Access,
                 {site, touch.pointer, touch.bytes, builder.getInt32(touch.alignment.value())});
        continue;
      }
      const Extent extent = extents.of(touch.pointer);
      Value *fits = emitFits(builder, extent, touch.bytes, touch.alignment);
      allFit = allFit ? builder.CreateAnd(allFit, fits) : fits;
      tests.emplace_back(site, fits, extent);
    }
    if (allFit) {
      builder.SetInsertPoint(makeConditional(access, allFit, /*otherwise=*/true));
      extents.forget(&access);
      for (const auto &[site, fits, extent] : tests)
        emitStep(builder, Step::Note,
                 {site, fits == allFit ? builder.getTrue() : builder.CreateNot(fits), extent.object,
                  extent.position});
    }
    builder.SetInsertPoint(&access);
    if (checks.races && access.isAtomic() && mayAcquire(access))
      emitStep(builder, Step::Acquire);
    if (checks.races || checks.uninitialized)
      for (const Touch &touch : touches)
        recordLocalAccess(access, touch, isMarked);
  }

  bool mayBeLocal(const Value *pointer) const {
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    if (space == ir::Global || space == ir::Constant)
      return false;
    const Value *object = getUnderlyingObject(pointer, 0);
    if (isa<AllocaInst, GlobalVariable>(object))
      return object->getType()->getPointerAddressSpace() == ir::Local;
    const Module &module = *function.getParent();
    return space != ir::Private || !module.getNamedMetadata("opencl.ocl.version") ||
           module.getNamedMetadata(ir::flatPointersMetadata);
  }

  void recordLocalAccess(Instruction &access, const Touch &touch, bool mayNotFit) {
    if (!mayBeLocal(touch.pointer))
      return;
    const Extent extent = extents.of(touch.pointer);
    Type *type = extent.position->getType();
    Value *none = builder.getInt32(noSite);
    const bool reads = touch.access != Access::Write && touch.access != Access::AtomicWrite;
    // A site is also how the shadow learns the kind of the access.
    Value *race = addSite(access, Kind::Race, touch);
    Value *unwritten =
        checks.uninitialized && reads ? addSite(access, Kind::Uninitialized, touch) : none;
    Value *isMade =
        mayNotFit ? emitFits(builder, extent, touch.bytes, touch.alignment) : builder.getTrue();
    Value *hash = checks.races && touch.access == Access::Write ? emitWrittenHash(builder, access)
                                                                : builder.getInt32(0);
    auto record = [&](uint64_t offset, Value *bytes, uint64_t grain) {
      emitStep(builder, Step::LocalAccess,
               {race, unwritten, isMade, extent.object,
                builder.CreateAdd(extent.position, ConstantInt::get(type, offset)), bytes, hash,
                builder.getInt32(MinAlign(MinAlign(touch.alignment.value(), offset), grain))});
    };
    const auto *bytes = dyn_cast<ConstantInt>(touch.bytes);
    if (!bytes)
      return record(0, builder.CreateZExtOrTrunc(touch.bytes, builder.getInt32Ty()), 1);
    for (const ByteRun &run : usedBytes.lookup_or(&access, ByteRuns{{0, bytes->getZExtValue()}}))
      record(run.offset, builder.getInt32(run.bytes), run.bytes);
  }

  Function &function;
  Sites &sites;
  const Checks &checks;
  Extents extents;
  IRBuilder<> builder;
  DenseMap<const Instruction *, ByteRuns> usedBytes;
};

void listLocalVariables(Module &module, Plan &plan, Reflection &reflection) {
  for (Function *kernel : ir::kernelsOf(module))
    for (Constant *constant : ir::constantsOf(*kernel))
      if (isa<GlobalVariable>(constant) &&
          constant->getType()->getPointerAddressSpace() == ir::Local && !isCompilersOwn(constant))
        plan.localVariables[kernel->getName()].push_back(indexOf(
            cast<ConstantInt>(extentOfVariable(*constant, reflection).object)->getZExtValue()));
}

/// A pointer may become an offset, a tag and the three parts of its extent.
bool mayNeedTooManyParameters(const Function &function) {
  constexpr size_t mostInSpirv = 255;
  const size_t pointers = count_if(function.getFunctionType()->params(), IsaPred<PointerType>);
  return function.arg_size() + 4 * pointers > mostInSpirv;
}

/// Only in a kernel can barriers become one.
void forceInlining(Module &module) {
  const ir::FunctionSet waiting = ir::functionsReaching(
      module, [](const Instruction &instruction) { return stepOf(instruction) == Step::Barrier; });
  for (Function &function : module)
    if (!function.isDeclaration() && !ir::isKernel(function) &&
        (waiting.contains(&function) || mayNeedTooManyParameters(function))) {
      function.removeFnAttr(Attribute::OptimizeNone);
      function.removeFnAttr(Attribute::NoInline);
      function.addFnAttr(Attribute::AlwaysInline);
    }
}

/// A work-item reports only its first bug, so a mark that follows an equal one has none to add.
/// Without it, a branch may have nothing left in it.
bool dropRepeatedMarks(Function &function) {
  const DominatorTree tree(function);
  DenseMap<std::tuple<Value *, Value *, Value *>, Instruction *> latest;
  bool dropped = false;
  for (const DomTreeNode *node : depth_first(tree.getRootNode()))
    for (Instruction &mark : make_early_inc_range(*node->getBlock())) {
      if (stepOf(mark) != Step::Access)
        continue;
      Instruction *&equal = latest[{mark.getOperand(1), mark.getOperand(2), mark.getOperand(3)}];
      if (equal && tree.dominates(equal->getParent(), mark.getParent())) {
        mark.eraseFromParent();
        dropped = true;
      } else {
        equal = &mark;
      }
    }
  return dropped;
}

} // namespace

Plan insertChecks(Module &module, vulkan::Interface &interface, const Options &options) {
  Plan plan;
  if (!options.checks.any())
    return plan;
  Checks checks = withImplied(options.checks);
  // What a matrix's store writes is not recorded.
  checks.uninitialized &= !ir::usesMatrices(module);
  if (checks.races || checks.uninitialized)
    listLocalVariables(module, plan, interface.reflection);
  Sites sites(plan.sites);
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module))) {
    prepare(*function);
    Inserter(*function, sites, interface.reflection, checks).run();
  }
  forceInlining(module);
  return plan;
}

void foldExtents(Module &module, vulkan::Interface &interface, const Options &options) {
  if (!options.checks.any())
    return;
  // A promoted variable may have held a pointer to another.
  constexpr int mostRounds = 4;
  transforms::PassRunner runner(module);
  for (Function *function : ir::calleesFirst(ir::kernelsOf(module)))
    for (int round = 0; round < mostRounds; ++round) {
      removeUnreachableBlocks(*function);
      const bool answered = Extents(*function, interface.reflection).finish();
      if (!dropRepeatedMarks(*function) && !answered)
        break;
      if (options.optimization == Optimization::O0)
        runner.promoteVariables(*function);
      else
        runner.simplify(*function);
      runner.forget(*function);
    }
}

} // namespace clast::checks
