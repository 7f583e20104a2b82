#include "compiler/ir/kernel_arguments.h"

#include "compiler/ir/types.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>

using namespace llvm;

namespace clast::ir {
namespace {

std::string qualifiersOf(const Argument &argument) {
  if (isHandle(argument.getType(), "Pipe"))
    return "pipe";
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr())
    return "";
  SmallVector<StringRef, 2> words;
  if (argument.hasNoAliasAttr())
    words.push_back("restrict");
  if (argument.getType()->getPointerAddressSpace() == Constant)
    words.push_back("const");
  return join(words, " ");
}

unsigned addressSpaceOfArgument(const Argument &argument) {
  Type *type = argument.getType();
  if (isHandle(type, "Image") || isHandle(type, "Pipe"))
    return Global;
  return type->isPointerTy() ? type->getPointerAddressSpace() : Private;
}

} // namespace

void completeArgumentMetadata(Function &kernel, ArrayRef<ArgumentSpelling> spellings) {
  LLVMContext &context = kernel.getContext();
  auto add = [&](StringRef kind, auto entryOf) {
    if (const MDNode *list = kernel.getMetadata(kind);
        list && list->getNumOperands() == kernel.arg_size())
      return;
    SmallVector<Metadata *> entries;
    for (const Argument &argument : kernel.args())
      entries.push_back(entryOf(argument, spellings.empty() ? ArgumentSpelling{}
                                                            : spellings[argument.getArgNo()]));
    kernel.setMetadata(kind, MDNode::get(context, entries));
  };
  auto typeName = [&](const Argument &argument, const std::string &known) {
    Type *type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    return MDString::get(context, known.empty() ? nameOfType(type) : known);
  };

  add("kernel_arg_addr_space", [&](const Argument &argument, const ArgumentSpelling &) {
    return ConstantAsMetadata::get(
        ConstantInt::get(Type::getInt32Ty(context), addressSpaceOfArgument(argument)));
  });
  add("kernel_arg_access_qual", [&](const Argument &argument, const ArgumentSpelling &) {
    return MDString::get(context, accessQualifierOf(argument.getType()));
  });
  add("kernel_arg_type", [&](const Argument &argument, const ArgumentSpelling &spelling) {
    return typeName(argument, spelling.type);
  });
  add("kernel_arg_base_type", [&](const Argument &argument, const ArgumentSpelling &spelling) {
    return typeName(argument, spelling.baseType);
  });
  add("kernel_arg_type_qual", [&](const Argument &argument, const ArgumentSpelling &spelling) {
    return MDString::get(context, spelling.qualifiers.value_or(qualifiersOf(argument)));
  });
  add("kernel_arg_name", [&](const Argument &argument, const ArgumentSpelling &) {
    return MDString::get(context, argument.getName());
  });
}

} // namespace clast::ir
