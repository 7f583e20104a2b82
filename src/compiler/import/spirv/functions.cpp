#include "compiler/import/spirv/debug_reader.h"
#include "compiler/ir/calls.h"
#include "spirv/newer.h"

#include <llvm/IR/CFG.h>

using namespace llvm;

namespace clast::reader {
namespace {

class FunctionReader {
public:
  FunctionReader(State &state, DebugReader &debug, Function &function)
      : state(state), debug(debug), builder(state.builder), function(function) {}

  void read(std::span<const Op> instructions) {
    state.function = &function;
    for (const Op &op : instructions)
      if (op.opcode == spv::OpLabel)
        state.bind(op.result,
                   BasicBlock::Create(state.context, state.index.nameOf(op.result), &function));
    require(function.empty() == isImport(instructions.front()),
            "a function must have a body unless it is imported");
    debug.beginFunction(instructions.front().result);
    for (const Op &op : instructions.subspan(1, instructions.size() - 2)) {
      state.current = &op;
      readInstruction(op);
    }
    state.current = &instructions.back();
    require(!builder.GetInsertBlock(), "a block has no terminator");
    for (auto [op, phi] : phis)
      completePhi(*op, *phi);
    debug.endFunction();
    state.endFunction(instructions);
  }

private:
  bool isImport(const Op &op) const {
    std::optional<Linkage> linkage = state.index.linkageOf(op.result);
    return linkage && linkage->type == spv::LinkageTypeImport;
  }

  /// Handles the instructions that leave no instruction in LLVM.
  bool readMarker(const Op &op) {
    switch (op.opcode) {
    case spv::OpFunctionParameter: state.define(op, function.getArg(parameters++)); return true;
    case spv::OpLabel:
      require(!builder.GetInsertBlock(), "a block has no terminator");
      builder.SetInsertPoint(state.block(op.result));
      debug.beginBlock();
      return true;
    case spv::OpLoopMerge: loops[builder.GetInsertBlock()] = loopOf(op.from(2)); return true;
    case spv::OpLoopControlINTEL: loopOfBranch = loopOf(op.operands); return true;
    case spv::OpNop:
    case spv::OpSelectionMerge:
    case spv::OpLifetimeStart:
    case spv::OpLifetimeStop: return true;
    default:
      return op.opcode == newer::OpUntypedPrefetch || debug.read(op) ||
             isNonSemantic(state.index, op);
    }
  }

  void readInstruction(const Op &op) {
    if (readMarker(op))
      return;
    require(builder.GetInsertBlock() != nullptr, "an instruction is outside any block");
    if (Instruction *terminator = readTerminator(op)) {
      // Only a back edge can lead to a header that has been read.
      for (BasicBlock *successor : successors(terminator))
        if (MDNode *loop = loops.lookup(successor))
          terminator->setMetadata(LLVMContext::MD_loop, loop);
      if (MDNode *loop = std::exchange(loopOfBranch, nullptr))
        terminator->setMetadata(LLVMContext::MD_loop, loop);
      builder.ClearInsertionPoint();
      return;
    }
    state.define(op, readValue(op));
  }

  Value *readValue(const Op &op) {
    if (isRoundedDivideOrRoot(state.index, op))
      return readAsCall(state, op);
    if (state.index.decoration(op.result, spv::DecorationFPRoundingMode)
            .value_or(spv::FPRoundingModeRTE) != spv::FPRoundingModeRTE)
      require(StringRef(op.info->name).contains("Convert"),
              "an FPRoundingMode other than RTE is supported only on conversions, divisions and "
              "square roots");
    if (op.opcode == spv::OpUndef)
      return readConstant(state, op);
    if (op.opcode == spv::OpFunctionCall)
      return readCall(op);
    if (op.opcode == spv::OpFunctionPointerCallINTEL)
      return readIndirectCall(op);
    if (op.opcode == spv::OpPhi)
      return phis.emplace_back(&op, builder.CreatePHI(state.sizedType(op.type), op.size() / 2))
          .second;
    for (auto read :
         {readSmallConversion, readArithmetic, readMemory, readComposite, readLinearAlgebra})
      if (Value *value = read(state, op))
        return value;
    return readAsCall(state, op);
  }

  Value *readCall(const Op &op) {
    auto *callee = dyn_cast_or_null<Function>(state.lookup(op[0]));
    require(callee && callee->arg_size() + 1 == op.size(), "a call does not fit its function");
    SmallVector<Value *> arguments;
    for (auto [id, parameter] : zip(op.from(1), callee->args()))
      arguments.push_back(state.value(id, parameter.getType()));
    return ir::emitCall(builder, callee, arguments);
  }

  Value *readIndirectCall(const Op &op) {
    SmallVector<Value *> arguments;
    SmallVector<Type *> types;
    for (Id id : op.from(1))
      types.push_back(arguments.emplace_back(state.value(id))->getType());
    Type *result = state.type(op.type)->isVoidTy() ? state.type(op.type) : state.sizedType(op.type);
    CallInst *call = builder.CreateCall(FunctionType::get(result, types, false),
                                        state.pointer(op[0]), arguments);
    call->setCallingConv(CallingConv::SPIR_FUNC);
    call->setConvergent();
    for (const auto &[kind, operands] : state.index.decorationsOf(op.result))
      if (kind == newer::DecorationArgumentAttribute && operands.size() == 2 &&
          operands[1] == spv::FunctionParameterAttributeByVal)
        call->addParamAttr(operands[0],
                           Attribute::getWithByValType(
                               state.context, state.pointeeOfValue(op[size_t{operands[0]} + 1])));
    return call;
  }

  Instruction *readTerminator(const Op &op) {
    switch (op.opcode) {
    case spv::OpBranch: return builder.CreateBr(state.block(op[0]));
    case spv::OpBranchConditional:
      return builder.CreateCondBr(state.value(op[0], builder.getInt1Ty()), state.block(op[1]),
                                  state.block(op[2]));
    case spv::OpSwitch: return readSwitch(op);
    case spv::OpReturn: return builder.CreateRetVoid();
    case spv::OpReturnValue: return builder.CreateRet(state.value(op[0], function.getReturnType()));
    case spv::OpUnreachable: return builder.CreateUnreachable();
    default: return nullptr;
    }
  }

  Instruction *readSwitch(const Op &op) {
    Value *selector = state.integer(op[0]);
    unsigned bits = selector->getType()->getIntegerBitWidth();
    size_t words = divideCeil(bits, 32);
    require((op.size() - 2) % (words + 1) == 0, "a case is incomplete");
    SwitchInst *branch = builder.CreateSwitch(selector, state.block(op[1]));
    for (size_t next = 2; next < op.size(); next += words + 1)
      branch->addCase(builder.getInt(integerLiteral(op.from(next), bits)),
                      state.block(op[next + words]));
    return branch;
  }

  /// From a mask of loop controls and their operands.
  MDNode *loopHint(Words controls) {
    require(!controls.empty(), "an operand is missing");
    uint32_t control = controls[0];
    auto hint = [&](StringRef name, std::optional<uint32_t> count = std::nullopt) {
      SmallVector<Metadata *, 2> operands = {MDString::get(state.context, name)};
      if (count)
        operands.push_back(ConstantAsMetadata::get(builder.getInt32(*count)));
      return MDNode::get(state.context, operands);
    };
    if (control & spv::LoopControlDontUnrollMask)
      return hint("llvm.loop.unroll.disable");
    if (control & spv::LoopControlPartialCountMask) {
      // The controls from DependencyLength on have one operand each.
      uint32_t earlier = spv::LoopControlPartialCountMask - spv::LoopControlDependencyLengthMask;
      const size_t position = 1 + llvm::popcount(control & earlier);
      require(position < controls.size(), "an operand is missing");
      return hint("llvm.loop.unroll.count", std::max(1U, controls[position]));
    }
    return control & spv::LoopControlUnrollMask ? hint("llvm.loop.unroll.enable") : nullptr;
  }

  MDNode *loopOf(Words controls) {
    MDNode *hint = loopHint(controls);
    if (!hint)
      return nullptr;
    MDNode *loop = MDNode::getDistinct(state.context, {nullptr, hint});
    loop->replaceOperandWith(0, loop);
    return loop;
  }

  /// SPIR-V names each predecessor once, and LLVM each edge.
  void completePhi(const Op &op, PHINode &phi) {
    state.current = &op;
    SmallDenseMap<BasicBlock *, Id> incoming;
    for (size_t next = 0; next < op.size(); next += 2)
      incoming[state.block(op[next + 1])] = op[next];
    for (BasicBlock *predecessor : predecessors(phi.getParent())) {
      require(incoming.contains(predecessor), "a predecessor is missing");
      phi.addIncoming(state.value(incoming[predecessor], phi.getType()), predecessor);
    }
  }

  State &state;
  DebugReader &debug;
  IRBuilder<NoFolder> &builder;
  Function &function;
  unsigned parameters = 0;
  std::vector<std::pair<const Op *, PHINode *>> phis;
  DenseMap<BasicBlock *, MDNode *> loops;
  /// For the branch that ends this block.
  MDNode *loopOfBranch = nullptr;
};

} // namespace

void defineFunction(State &state, DebugReader &debug, std::span<const Op> instructions) {
  state.current = &instructions.front();
  FunctionReader(state, debug, *cast<Function>(state.lookup(instructions.front().result)))
      .read(instructions);
}

} // namespace clast::reader
