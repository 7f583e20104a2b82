// Builds the embedded library: clast_pack_library OUTPUT LIBCLC.bc PART.bc...
//
// Inlines the libclc functions that the parts ask for, retargets them from NVPTX, and writes each
// function as a module of its own in the format that builtins/library.cpp reads.

#include "compiler/ir/mangling.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;
using namespace clast;

namespace {

const ExitOnError exitOnError("clast_pack_library: ");

void check(bool holds, const Twine &message) {
  if (!holds)
    exitOnError(createStringError(message));
}

std::unique_ptr<Module> load(const char *path, LLVMContext &context, bool lazily) {
  SMDiagnostic error;
  auto module =
      lazily ? getLazyIRFileModule(path, error, context) : parseIRFile(path, error, context);
  check(module != nullptr, path + (": " + error.getMessage()));
  return module;
}

/// Points the calls in FROM_LIBCLC functions at libclc's definitions, and links those in.
std::vector<CallInst *> linkLibclc(Module &library, std::unique_ptr<Module> libclc) {
  // Under their own names they would also answer the calls that are meant for the compiler.
  for (Function &function : *libclc)
    if (!function.isDeclaration())
      function.setName("libclc" + function.getName().str());
  libclc->setTargetTriple(library.getTargetTriple());
  libclc->setDataLayout(library.getDataLayout());

  std::vector<CallInst *> calls;
  for (Function &function : library)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->hasFnAttr(Attribute::AlwaysInline) &&
          !call->getCalledFunction()->getName().contains("__clast_"))
        calls.push_back(call);
  for (CallInst *call : calls) {
    const std::string name = "libclc" + call->getCalledFunction()->getName().str();
    call->setCalledFunction(library.getOrInsertFunction(name, call->getFunctionType()));
  }
  check(!Linker::linkModules(library, std::move(libclc), Linker::LinkOnlyNeeded),
        "cannot link libclc");
  return calls;
}

/// libclc counts on a fused fma, which is slow to emulate. A step of a polynomial, known by an
/// addend that is a constant but no power of two, does as well without.
void relaxFma(IntrinsicInst &fma) {
  IRBuilder<> builder(&fma);
  Type *type = fma.getType();
  const SmallVector<Value *, 3> operands(fma.args());
  const auto *addend = dyn_cast<ConstantFP>(operands[2]);
  Value *replacement = nullptr;
  if (addend && addend->getValue().getExactLog2Abs() == INT_MIN) {
    replacement = builder.CreateIntrinsic(Intrinsic::fmuladd, {type}, operands);
  } else {
    const auto real = ir::MangledType::floating(type->getScalarSizeInBits());
    const std::string name = ir::mangle("__clast_close_fma", {real, real, real});
    replacement = builder.CreateCall(
        fma.getModule()->getOrInsertFunction(name, fma.getFunctionType()), operands);
  }
  fma.replaceAllUsesWith(replacement);
  fma.eraseFromParent();
}

void inlineImport(CallInst &call) {
  Function &caller = *call.getFunction();
  Function &callee = *call.getCalledFunction();
  InlineFunctionInfo info;
  check(InlineFunction(call, info).isSuccess(), "cannot import " + callee.getName());
  callee.eraseFromParent();

  SmallVector<AllocaInst *, 2> variables;
  for (Instruction &instruction : make_early_inc_range(instructions(caller))) {
    auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    if (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::fma)
      relaxFma(*intrinsic);
    else if (auto *variable = dyn_cast<AllocaInst>(&instruction))
      variables.push_back(variable);
  }
  check(all_of(variables, isAllocaPromotable), caller.getName() + " needs private memory");
  DominatorTree dominators(caller);
  PromoteMemToReg(variables, dominators);
}

void changeAddressSpace(Value &pointer, Type *type) {
  if (pointer.getType() == type || !pointer.getType()->isPointerTy())
    return;
  pointer.mutateType(type);
  for (User *user : pointer.users())
    changeAddressSpace(*user, type);
}

/// NVPTX numbers its constant address space differently.
void retargetTable(GlobalVariable &table) {
  convertUsersOfConstantsToInstructions({&table});
  changeAddressSpace(table, PointerType::get(table.getContext(), ir::Constant));
  table.setName("__clast_" + table.getName().lower());
}

/// libclc reads outside its tables for some NaN arguments, whose results it then replaces. That can
/// cost a GPU its context.
void confineToTable(LoadInst &load) {
  const DataLayout &layout = load.getDataLayout();
  IRBuilder<> builder(&load);
  Value *offset = builder.getInt32(0);
  Value *base = load.getPointerOperand();
  for (; auto *step = dyn_cast<GEPOperator>(base); base = step->getPointerOperand()) {
    Value *bytes = emitGEPOffset(&builder, layout, step, /*NoAssumptions=*/true);
    offset = builder.CreateAdd(builder.CreateTrunc(bytes, offset->getType()), offset);
  }
  auto *table = dyn_cast<GlobalVariable>(base);
  check(table != nullptr, load.getFunction()->getName() + " reads something other than a table");
  const uint64_t last =
      layout.getTypeAllocSize(table->getValueType()) - layout.getTypeStoreSize(load.getType());
  const Align unit = load.getAlign();
  Value *index = builder.CreateLShr(builder.CreateFreeze(offset), Log2(unit));
  index =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, index, builder.getInt32(last / unit.value()));
  Value *unsafe = load.getPointerOperand();
  load.setOperand(0, builder.CreateInBoundsGEP(ArrayType::get(builder.getInt8Ty(), unit.value()),
                                               table, index));
  RecursivelyDeleteTriviallyDeadInstructions(unsafe);
}

void stripAnnotations(Function &function) {
  if (!function.isIntrinsic()) {
    function.setAttributes({});
    function.setCallingConv(CallingConv::SPIR_FUNC);
  }
  function.clearMetadata();
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    instruction.dropUnknownNonDebugMetadata();
    if (isa<AssumeInst, LifetimeIntrinsic>(instruction)) {
      instruction.eraseFromParent();
    } else if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->setAttributes({});
      if (!isa<IntrinsicInst>(call))
        call->setCallingConv(CallingConv::SPIR_FUNC);
    }
  }
}

std::string bitcodeOf(const Function &function) {
  ValueToValueMapTy map;
  const std::unique_ptr<Module> module =
      CloneModule(*function.getParent(), map, [&](const GlobalValue *global) {
        return global == &function || isa<GlobalVariable>(global);
      });
  for (GlobalObject &global : make_early_inc_range(module->global_objects()))
    if (global.use_empty() && global.getName() != function.getName())
      global.eraseFromParent();
  for (NamedMDNode &metadata : make_early_inc_range(module->named_metadata()))
    metadata.eraseFromParent();
  module->setSourceFileName("");
  check(!verifyModule(*module, &errs()), function.getName() + " is not valid");

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*module, stream);
  return bitcode;
}

} // namespace

int main(int argc, char **argv) {
  check(argc > 3, "usage: clast_pack_library OUTPUT LIBCLC.bc PART.bc...");
  LLVMContext context;
  const std::unique_ptr<Module> library = load(argv[3], context, false);
  for (const char *path : ArrayRef(argv + 4, argv + argc))
    check(!Linker::linkModules(*library, load(path, context, false)), Twine("cannot link ") + path);

  for (CallInst *call : linkLibclc(*library, load(argv[2], context, true)))
    inlineImport(*call);
  for (GlobalVariable &table : library->globals())
    retargetTable(table);
  for (Function &function : *library) {
    stripAnnotations(function);
    for (Instruction &instruction : instructions(function))
      if (auto *load = dyn_cast<LoadInst>(&instruction))
        confineToTable(*load);
  }

  std::string index = "Clast's built-in library\n";
  std::string modules;
  for (const Function &function : *library) {
    if (function.isDeclaration())
      continue;
    const std::string bitcode = bitcodeOf(function);
    index += (function.getName() + " " + Twine(modules.size()) + " " + Twine(bitcode.size()) + "\n")
                 .str();
    modules += bitcode;
  }
  exitOnError(writeToOutput(argv[1], [&](raw_ostream &output) {
    output << index << '\n' << modules;
    return Error::success();
  }));
}
