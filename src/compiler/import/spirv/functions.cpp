#include "compiler/import/spirv/lines.h"
#include "compiler/import/spirv/state.h"
#include "compiler/ir/calls.h"

#include <llvm/IR/CFG.h>

using namespace llvm;

namespace clast::reader {
namespace {

class FunctionReader {
public:
  FunctionReader(State &state, Function &function)
      : state(state), builder(state.builder), function(function) {}

  void read(std::span<const Op> instructions) {
    state.function = &function;
    for (const Op &op : instructions)
      if (op.opcode == spv::OpLabel)
        state.bind(op.result,
                   BasicBlock::Create(state.context, state.index.nameOf(op.result), &function));
    require(function.empty() == isImport(instructions.front()),
            "a function must have a body unless it is imported");
    for (const Op &op : instructions.subspan(1, instructions.size() - 2)) {
      state.current = &op;
      readInstruction(op);
    }
    state.current = &instructions.back();
    require(!builder.GetInsertBlock(), "a block has no terminator");
    for (auto [op, phi] : phis)
      completePhi(*op, *phi);
    completeLines(function);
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
      builder.SetCurrentDebugLocation({});
      return true;
    case spv::OpLine:
      if (builder.GetInsertBlock())
        builder.SetCurrentDebugLocation(readLine(state, op));
      return true;
    case spv::OpNoLine: builder.SetCurrentDebugLocation({}); return true;
    case spv::OpLoopMerge: noteLoop(op); return true;
    case spv::OpExtInst: return isNonSemantic(state.index, op);
    case spv::OpNop:
    case spv::OpSelectionMerge:
    case spv::OpLoopControlINTEL:
    case spv::OpLifetimeStart:
    case spv::OpLifetimeStop: return true;
    default: return false;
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
      builder.ClearInsertionPoint();
      return;
    }
    state.define(op, readValue(op));
  }

  Value *readValue(const Op &op) {
    if (state.index.decoration(op.result, spv::DecorationFPRoundingMode)
            .value_or(spv::FPRoundingModeRTE) != spv::FPRoundingModeRTE)
      require(StringRef(op.info->name).contains("Convert"),
              "an FPRoundingMode other than RTE is supported only on conversions");
    if (op.opcode == spv::OpUndef)
      return readConstant(state, op);
    if (op.opcode == spv::OpFunctionCall)
      return readCall(op);
    if (op.opcode == spv::OpPhi)
      return phis.emplace_back(&op, builder.CreatePHI(state.sizedType(op.type), op.size() / 2))
          .second;
    for (auto read : {readArithmetic, readMemory, readComposite})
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

  MDNode *loopHint(const Op &op) {
    uint32_t control = op[2];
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
      return hint("llvm.loop.unroll.count",
                  std::max(1U, op[3 + llvm::popcount(control & earlier)]));
    }
    return control & spv::LoopControlUnrollMask ? hint("llvm.loop.unroll.enable") : nullptr;
  }

  void noteLoop(const Op &op) {
    if (MDNode *hint = loopHint(op)) {
      MDNode *loop = MDNode::getDistinct(state.context, {nullptr, hint});
      loop->replaceOperandWith(0, loop);
      loops[builder.GetInsertBlock()] = loop;
    }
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
  IRBuilder<NoFolder> &builder;
  Function &function;
  unsigned parameters = 0;
  std::vector<std::pair<const Op *, PHINode *>> phis;
  DenseMap<BasicBlock *, MDNode *> loops;
};

} // namespace

void defineFunction(State &state, std::span<const Op> instructions) {
  state.current = &instructions.front();
  FunctionReader(state, *cast<Function>(state.lookup(instructions.front().result)))
      .read(instructions);
}

} // namespace clast::reader
