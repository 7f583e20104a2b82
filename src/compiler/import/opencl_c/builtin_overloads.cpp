#include "compiler/import/opencl_c/builtin_overloads.h"

#include <clang/AST/ASTMutationListener.h>
#include <clang/Basic/Builtins.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/SemaConsumer.h>

using namespace clang;

namespace clast::frontend {
namespace {

/// Whether no call can mean both. Then it takes no call away from `own` to offer `builtin` too.
bool areDistinct(const FunctionDecl &own, const FunctionDecl &builtin) {
  return own.getNumParams() != builtin.getNumParams() ||
         llvm::any_of(llvm::zip(own.parameters(), builtin.parameters()), [](auto pair) {
           const QualType ours = std::get<0>(pair)->getType();
           const QualType theirs = std::get<1>(pair)->getType();
           return ours->isRecordType() ||
                  (ours->isPointerType() && (theirs->isFloatingType() || theirs->isVectorType()));
         });
}

class BuiltinOverloadKeeper : public SemaConsumer, public ASTMutationListener {
public:
  void InitializeSema(Sema &given) override { sema = &given; }
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void AddedVisibleDecl(const DeclContext *context, const Decl *declaration) override {
    const FunctionDecl *function = declaration->getAsFunction();
    if (sema && function && !function->isImplicit() && function->getIdentifier() &&
        context->getRedeclContext()->isFileContext() &&
        declared.insert(function->getIdentifier()).second)
      declareBuiltinsBeside(*function);
  }

private:
  void declareBuiltinsBeside(const FunctionDecl &own) {
    const DeclarationName name = own.getDeclName();
    // Clang has its own ways with those such as `to_global` and `__builtin_abs`.
    if (const unsigned id = own.getIdentifier()->getBuiltinID();
        id != 0 && !sema->getASTContext().BuiltinInfo.isPredefinedLibFunction(id))
      return;
    LookupResult builtins(*sema, name, own.getLocation(), Sema::LookupOrdinaryName);
    builtins.suppressDiagnostics();
    sema->LookupBuiltin(builtins);
    TranslationUnitDecl *unit = sema->getASTContext().getTranslationUnitDecl();
    const bool isGlobal = own.getDeclContext()->getRedeclContext()->isTranslationUnit();
    const bool joinsAll = sema->getLangOpts().CPlusPlus || own.hasAttr<OverloadableAttr>() ||
                          own.hasAttr<DeviceKernelAttr>();
    for (NamedDecl *found : builtins) {
      auto *builtin = dyn_cast<FunctionDecl>(found);
      if (!builtin || (!joinsAll && !areDistinct(own, *builtin)) ||
          (isGlobal && !sema->IsOverload(const_cast<FunctionDecl *>(&own), builtin,
                                         /*UseMemberUsingDeclRules=*/false)))
        continue;
      unit->addDecl(builtin);
      if (sema->IdResolver.tryAddTopLevelDecl(builtin, name))
        sema->TUScope->AddDecl(builtin);
    }
  }

  Sema *sema = nullptr;
  llvm::SmallPtrSet<const IdentifierInfo *, 16> declared;
};

} // namespace

std::unique_ptr<ASTConsumer> makeBuiltinOverloadKeeper() {
  return std::make_unique<BuiltinOverloadKeeper>();
}

} // namespace clast::frontend
