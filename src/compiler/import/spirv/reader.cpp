#include "compiler/import/spirv/reader.h"

#include "clast/options.h"
#include "compiler/import/spirv/debug_reader.h"
#include "compiler/ir/matrices.h"
#include "compiler/ir/types.h"
#include "spirv/newer.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace clast::reader {
namespace {

/// Whether the index has taken all there is to take from an instruction.
bool isAnnotation(const Index &index, const Op &op) {
  StringRef name = op.info->name;
  if (name.contains("Decorat") || name.starts_with("Source") || name.starts_with("Alias"))
    return true;
  if (isNonSemantic(index, op))
    return true;
  return is_contained({spv::OpNop, spv::OpCapability, spv::OpExtension, spv::OpExtInstImport,
                       spv::OpMemoryModel, spv::OpEntryPoint, spv::OpExecutionMode,
                       spv::OpExecutionModeId, spv::OpString, spv::OpName, spv::OpMemberName,
                       spv::OpModuleProcessed, spv::OpLine, spv::OpNoLine, spv::OpAsmINTEL},
                      op.opcode);
}

/// The flags of OpenCL C that say the same as an OpConstantSampler.
uint32_t samplerFlags(const Op &op) {
  // The Khronos translator writes -1 for a sampler whose flags name no filter.
  require(op[0] <= spv::SamplerAddressingModeRepeatMirrored && op[1] <= 1 && op[2] + 1 <= 2,
          "a sampler's mode is unknown");
  return op[0] << 1 | op[1] | (op[2] + 1) << 4;
}

/// A variable that stands for a function until that is declared, and the function's ID.
using FunctionAddresses = std::vector<std::pair<GlobalVariable *, Id>>;

void readFunctionAddress(State &state, const Op &op, FunctionAddresses &addresses) {
  require(state.type(op.type)->isPointerTy(), "a pointer is expected");
  auto *standIn = new GlobalVariable(state.module, state.builder.getInt8Ty(), true,
                                     GlobalValue::ExternalLinkage, nullptr, "", nullptr,
                                     GlobalValue::NotThreadLocal, 0);
  addresses.emplace_back(standIn, op[0]);
  state.define(op, ConstantExpr::getPointerCast(standIn, state.type(op.type)));
}

void resolve(const State &state, const FunctionAddresses &addresses) {
  for (auto [standIn, id] : addresses) {
    require(state.index.definition(id).opcode == spv::OpFunction, "a function is expected");
    standIn->replaceAllUsesWith(state.lookup(id));
    standIn->eraseFromParent();
  }
}

void readGlobal(State &state, const Op &op, FunctionAddresses &addresses) {
  if (readType(state, op))
    return;
  if (op.opcode == spv::OpConstantFunctionPointerINTEL)
    return readFunctionAddress(state, op, addresses);
  if (op.info->name.ends_with("ConstantComposite"))
    if (TargetExtType *matrix = ir::asMatrix(state.type(op.type)))
      return state.bind(op.result, state.value(op[0], matrix->getTypeParameter(0)));
  if (Constant *constant = readConstant(state, op))
    return state.define(op, constant);
  if (op.opcode == spv::OpVariable || op.opcode == newer::OpUntypedVariable)
    return readGlobalVariable(state, op);
  if (op.opcode == spv::OpConstantSampler) {
    require(ir::isHandle(state.type(op.type), "Sampler"), "a sampler type is expected");
    return state.bind(op.result, state.builder.getInt32(samplerFlags(op)));
  }
  if (!isAnnotation(state.index, op))
    throw Refusal("this instruction is not supported outside a function");
}

/// Whether a constant or a variable is made of one that has not been read.
bool comesTooEarly(const State &state, const Op &op) {
  const bool isOperation = op.opcode == spv::OpSpecConstantOp;
  if (!isOperation && op.opcode != spv::OpVariable && op.opcode != newer::OpUntypedVariable &&
      !op.info->name.ends_with("ConstantComposite"))
    return false;
  const ir::InstructionInfo *info = isOperation ? ir::findInstruction(op[0]) : op.info;
  return info && any_of(enumerate(op.from(isOperation ? 1 : 0)), [&](auto operand) {
           return !info->isLiteral(operand.index()) && !state.lookup(operand.value()) &&
                  state.index.definition(operand.value()).type != 0;
         });
}

/// The Khronos translator writes the address of a function after the constants that hold it.
void readPostponed(State &state, std::vector<const Op *> waiting, FunctionAddresses &addresses) {
  while (!waiting.empty()) {
    std::vector<const Op *> later;
    for (const Op *op : waiting) {
      state.current = op;
      if (comesTooEarly(state, *op))
        later.push_back(op);
      else
        readGlobal(state, *op, addresses);
    }
    require(later.size() < waiting.size(), "a constant is made of itself, or of no constant");
    waiting = std::move(later);
  }
}

void recordLanguageVersion(State &state) {
  // OpSource holds 120000 or 102000 for OpenCL C 1.2, depending on the producer.
  for (const Op &op : state.index.instructions())
    if (op.opcode == spv::OpSource && op[0] == spv::SourceLanguageOpenCL_C && op[1] >= 100000) {
      uint32_t minor = op[1] % 100000 / 1000;
      auto number = [&](uint32_t value) {
        return ConstantAsMetadata::get(state.builder.getInt32(value));
      };
      state.module.getOrInsertNamedMetadata("opencl.ocl.version")
          ->addOperand(MDNode::get(
              state.context, {number(op[1] / 100000), number(minor >= 10 ? minor / 10 : minor)}));
      return;
    }
}

void checkDecorations(State &state) {
  for (const Op &op : state.index.instructions()) {
    state.current = &op;
    if ((op.opcode == spv::OpDecorate || op.opcode == spv::OpDecorateString) &&
        !isReadDecoration(op[1]))
      throw Refusal("the decoration " + std::to_string(op[1]) + " is not supported");
  }
}

void readModule(State &state) {
  checkDecorations(state);
  ir::setSpirTarget(state.module, state.index.pointerBits);
  // Only a kernel can forbid it, so a library has to expect that its callers do.
  state.mayContract =
      !state.index.entryPoints.empty() && none_of(state.index.executionModes, [](const Op *mode) {
        return (*mode)[1] == spv::ExecutionModeContractionOff ||
               (*mode)[1] == newer::ExecutionModeFPFastMathDefault;
      });
  std::span<const Op> all = state.index.instructions();
  std::vector<std::span<const Op>> functions;
  FunctionAddresses addresses;
  std::vector<const Op *> postponed;
  for (auto next = all.begin(); next != all.end(); ++next) {
    state.current = &*next;
    if (next->opcode != spv::OpFunction) {
      if (comesTooEarly(state, *next))
        postponed.push_back(&*next);
      else
        readGlobal(state, *next, addresses);
      continue;
    }
    auto end = std::ranges::find(next, all.end(), spv::OpFunctionEnd, &Op::opcode);
    if (end == all.end())
      throw Refusal("truncated SPIR-V module: a function has no end");
    declareFunction(state, functions.emplace_back(next, end + 1));
    next = end;
  }
  readPostponed(state, std::move(postponed), addresses);
  resolve(state, addresses);
  DebugReader debug(state);
  for (std::span<const Op> function : functions)
    defineFunction(state, debug, function);
  debug.finish();
  if (state.options.keepAuxiliaryData)
    readAuxiliaryData(state);
  readEntryPoints(state);
  state.current = nullptr;
  recordLanguageVersion(state);
}

Result<void> verify(Module &module) {
  std::string problems;
  raw_string_ostream stream(problems);
  bool hasBrokenDebugInformation = false;
  if (verifyModule(module, &stream, &hasBrokenDebugInformation))
    return Error{"invalid SPIR-V module: " + StringRef(problems).split('\n').first.str()};
  if (hasBrokenDebugInformation)
    StripDebugInfo(module);
  return {};
}

/// Finds the modules that were cut off before their first function.
void checkTargetsExist(const Index &index) {
  for (const Op &op : index.instructions())
    if (op.opcode == spv::OpEntryPoint)
      index.definition(op[1]);
    else if (op.opcode == spv::OpDecorate && op[1] == spv::DecorationLinkageAttributes)
      index.definition(op[0]);
}

Result<void> readInto(Module &module, Words words, const SpirvOptions &options) {
  std::optional<Index> index;
  std::optional<State> state;
  try {
    checkTargetsExist(index.emplace(words));
    readModule(state.emplace(*index, options, module));
  } catch (const Refusal &refusal) {
    const Op *op = state ? state->current : nullptr;
    return Error{refusal.what() +
                 (op ? " (" + op->name() + " at word " + std::to_string(op->position) + ")" : "")};
  }
  return verify(module);
}

} // namespace

Result<std::unique_ptr<Module>> read(std::string_view bytes, const SpirvOptions &options,
                                     LLVMContext &context) {
  Result<spirv::Words> words = spirv::wordsFromBytes(bytes);
  if (!words)
    return words.error();
  // Helpers and arguments are known by their names.
  bool discardedNames = context.shouldDiscardValueNames();
  context.setDiscardValueNames(false);
  auto module = std::make_unique<Module>("", context);
  Result<void> outcome = readInto(*module, *words, options);
  context.setDiscardValueNames(discardedNames);
  if (!outcome)
    return outcome.error();
  restoreIntrinsics(*module);
  return module;
}

} // namespace clast::reader
