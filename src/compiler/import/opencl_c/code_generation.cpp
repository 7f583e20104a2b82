#include "compiler/import/opencl_c/code_generation.h"

#include "compiler/import/opencl_c/logical_chains.h"
#include "compiler/import/opencl_c/loop_ends.h"
#include "compiler/ir/conventions.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace clast::frontend {
namespace {

using FunctionSet = llvm::SmallPtrSet<const FunctionDecl *, 32>;

/// The definitions that kernels and the rest of the program refer to, directly or not. For C only.
FunctionSet reachableFunctions(const TranslationUnitDecl &unit) {
  FunctionSet reached;
  SmallVector<const Stmt *, 64> pending;
  auto reach = [&](const FunctionDecl *function) {
    const FunctionDecl *definition = function->getDefinition();
    if (definition && reached.insert(definition).second)
      pending.push_back(definition->getBody());
  };
  // An alias names its target by a string, which could be any function's symbol.
  const bool hasAlias = llvm::any_of(
      unit.decls(), [](const Decl *declaration) { return declaration->hasAttr<AliasAttr>(); });
  for (const Decl *declaration : unit.decls()) {
    if (const auto *variable = dyn_cast<VarDecl>(declaration);
        variable && variable->getType()->isBlockPointerType())
      pending.push_back(variable->getInit());
    if (const auto *function = dyn_cast<FunctionDecl>(declaration);
        function && (hasAlias || function->hasAttr<DeviceKernelAttr>() ||
                     function->hasAttr<AsmLabelAttr>() || function->hasAttr<ConstructorAttr>()))
      reach(function);
  }
  while (!pending.empty()) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    if (const auto *reference = dyn_cast<DeclRefExpr>(statement)) {
      if (const auto *function = dyn_cast<FunctionDecl>(reference->getDecl()))
        reach(function);
    } else if (const auto *block = dyn_cast<BlockExpr>(statement)) {
      pending.push_back(block->getBody());
    } else {
      llvm::append_range(pending, statement->children());
    }
  }
  return reached;
}

void notePointeeSizes(const FunctionDecl &kernel, llvm::Function &function) {
  for (auto [declared, parameter] : llvm::zip(kernel.parameters(), function.args())) {
    QualType pointee = declared->getType()->getPointeeType();
    if (pointee.isNull() || pointee.getAddressSpace() != LangAS::opencl_local ||
        pointee->isIncompleteType() || function.arg_size() != kernel.getNumParams())
      continue;
    CharUnits size = kernel.getASTContext().getTypeSizeInChars(pointee);
    parameter.addAttr(llvm::Attribute::get(function.getContext(), ir::pointeeSizeAttribute,
                                           std::to_string(size.getQuantity())));
  }
}

/// Clang inlines a program-scope sampler only where it is an argument or an initializer. Elsewhere,
/// as in `?:`, it loads a variable that it never defines.
void inlineSamplers(CodeGenerator &generator, llvm::Module &module, const ASTContext &context) {
  for (llvm::GlobalVariable &variable : module.globals()) {
    if (!variable.getValueType()->isTargetExtTy())
      continue;
    const auto *sampler =
        dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(variable.getName()));
    const Expr *initializer = sampler ? sampler->getAnyInitializer() : nullptr;
    Expr::EvalResult mask;
    if (!initializer || !initializer->IgnoreParenImpCasts()->EvaluateAsInt(mask, context))
      continue;
    for (llvm::User *user : llvm::make_early_inc_range(variable.users())) {
      auto *load = dyn_cast<llvm::LoadInst>(user);
      if (!load)
        continue;
      llvm::IRBuilder<> builder(load);
      llvm::FunctionCallee make = module.getOrInsertFunction("__translate_sampler_initializer",
                                                             load->getType(), builder.getInt32Ty());
      llvm::CallInst *made =
          builder.CreateCall(make, builder.getInt32(mask.Val.getInt().getZExtValue()));
      made->setCallingConv(llvm::CallingConv::SPIR_FUNC);
      cast<llvm::Function>(make.getCallee())->setCallingConv(llvm::CallingConv::SPIR_FUNC);
      load->replaceAllUsesWith(made);
      load->eraseFromParent();
    }
  }
}

/// Clang keeps the offsets of virtual bases in global memory, but reads them through a private
/// pointer. Such a read is the only one at a constant negative offset that is not `inbounds`.
void readBaseOffsetsFromGlobalMemory(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function)) {
    auto *entry = dyn_cast<llvm::GetElementPtrInst>(&instruction);
    if (!entry || entry->isInBounds() || entry->getNumIndices() != 1 || !entry->hasOneUse() ||
        entry->getAddressSpace() != ir::Private || !isa<llvm::LoadInst>(entry->user_back()))
      continue;
    auto *table = dyn_cast<llvm::LoadInst>(entry->getPointerOperand());
    auto *offset = dyn_cast<llvm::ConstantInt>(entry->getOperand(1));
    if (!table || !table->hasOneUse() || !offset || !offset->isNegative())
      continue;
    table->mutateType(llvm::PointerType::get(function.getContext(), ir::Global));
    entry->mutateType(table->getType());
  }
}

/// An inline function has a body wherever it is used, and may stand in several linked sources.
void relaxInlineLinkage(CodeGenerator &generator, llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.hasLocalLinkage())
      continue;
    const auto *declaration =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (function.hasAvailableExternallyLinkage() ||
        (declaration && llvm::any_of(declaration->redecls(), [](const FunctionDecl *each) {
           return each->isInlineSpecified();
         })))
      function.setLinkage(llvm::GlobalValue::WeakODRLinkage);
  }
}

bool isExternInline(const FunctionDecl &function) {
  return !function.getLangOpts().CPlusPlus && function.isInlineSpecified() &&
         function.getStorageClass() == SC_Extern;
}

/// Templates arrive again, once for each instance.
void adaptBodies(Decl &declaration) {
  if (auto *function = dyn_cast<FunctionDecl>(&declaration)) {
    if (function->doesThisDeclarationHaveABody() && function->getBody() &&
        !function->isDependentContext()) {
      markLoopEnds(*function->getBody(), function->getASTContext());
      balanceLogicalChains(*function->getBody());
    }
  } else if (auto *scope = dyn_cast<DeclContext>(&declaration)) {
    for (Decl *member : scope->decls())
      adaptBodies(*member);
  }
}

/// Forwards to Clang's code generator, but holds function definitions back until the end.
class DeferringGenerator : public MultiplexConsumer {
public:
  DeferringGenerator(std::unique_ptr<CodeGenerator> generator, bool onlyReachable,
                     std::unique_ptr<llvm::Module> &module)
      : MultiplexConsumer(std::move(generator)), onlyReachable(onlyReachable), module(module) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    auto *function = group.isSingleDecl() ? dyn_cast<FunctionDecl>(group.getSingleDecl()) : nullptr;
    bool isDefinition = function && function->doesThisDeclarationHaveABody();
    if (isDefinition && function->hasAttr<DeviceKernelAttr>() && function->getIdentifier())
      kernels.push_back(function);
    if (!isDefinition || (!onlyReachable && !isExternInline(*function)))
      return generate(group);
    definitions.push_back(function);
    return true;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    FunctionSet reached = reachableFunctions(*context.getTranslationUnitDecl());
    for (FunctionDecl *function : definitions) {
      if (onlyReachable ? !reached.contains(function)
                        : function != function->getMostRecentDecl()->getDefinition())
        continue;
      // GNU's `extern inline` exports nothing, but C99's does.
      if (isExternInline(*function))
        function->setStorageClass(SC_None);
      generate(DeclGroupRef(function));
    }
    MultiplexConsumer::HandleTranslationUnit(context);
    auto &generator = static_cast<CodeGenerator &>(*Consumers.front());
    module = generator.ReleaseModule();
    if (!module)
      return;
    relaxInlineLinkage(generator, *module);
    inlineSamplers(generator, *module, context);
    if (context.getLangOpts().CPlusPlus)
      llvm::for_each(*module, readBaseOffsetsFromGlobalMemory);
    for (const FunctionDecl *kernel : kernels)
      if (llvm::Function *function = module->getFunction(kernel->getName()))
        notePointeeSizes(*kernel, *function);
  }

private:
  bool generate(DeclGroupRef group) {
    for (Decl *declaration : group)
      adaptBodies(*declaration);
    return MultiplexConsumer::HandleTopLevelDecl(group);
  }

  bool onlyReachable;
  std::unique_ptr<llvm::Module> &module;
  std::vector<FunctionDecl *> definitions;
  std::vector<const FunctionDecl *> kernels;
};

} // namespace

std::unique_ptr<ASTConsumer> makeCodeGenerator(CompilerInstance &compiler,
                                               llvm::LLVMContext &context, bool onlyReachable,
                                               std::unique_ptr<llvm::Module> &module) {
  StringRef name = compiler.getFrontendOpts().Inputs.front().getFile();
  return std::make_unique<DeferringGenerator>(CreateLLVMCodeGen(compiler, name, context),
                                              onlyReachable && !compiler.getLangOpts().CPlusPlus,
                                              module);
}

} // namespace clast::frontend
