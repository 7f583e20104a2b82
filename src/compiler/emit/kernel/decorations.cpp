#include "compiler/ir/decorations.h"
#include "compiler/emit/kernel/kernel_writer.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace clast::writer {
namespace {

/// From Restrict to NonReadable, which have no operands.
bool qualifiesPointer(uint64_t decoration) {
  return decoration >= spv::DecorationRestrict && decoration <= spv::DecorationNonReadable;
}

/// The instructions of NonSemantic.AuxData.
enum AuxiliaryData : uint32_t {
  FunctionMetadata,
  FunctionAttribute,
  VariableMetadata,
  VariableAttribute
};

} // namespace

void KernelWriter::decorateAsListed(const Value &value, Id id) {
  for (const MDNode *decoration : ir::decorationsOf(value)) {
    const uint64_t number = *ir::numberAt(decoration, 0);
    const ir::DecorationInfo *known = ir::findDecoration(number);
    if (!ir::isUnderstoodDecoration(number))
      report("the decoration " + utostr(number) + " of '" + value.getName().str() +
             "' is not supported");
    if (!known || (known->isHint && !isAllowed(known->needs)))
      continue;
    require(known->needs, "the decoration " + std::string(known->name));
    if (qualifiesPointer(number)) {
      if (value.getType()->isPointerTy())
        decorateOnce(id, static_cast<spv::Decoration>(number), {});
      continue;
    }
    spirv::Words operands;
    for (const MDOperand &operand : drop_begin(decoration->operands())) {
      if (const auto *text = dyn_cast_or_null<MDString>(operand))
        spirv::appendString(operands, text->getString());
      else if (const auto *real = mdconst::dyn_extract_or_null<ConstantFP>(operand))
        operands.push_back(real->getValue().bitcastToAPInt().getLimitedValue());
      else if (const auto *integer = mdconst::dyn_extract_or_null<ConstantInt>(operand))
        operands.push_back(integer->getLimitedValue());
    }
    decorateOnce(id, static_cast<spv::Decoration>(number), operands);
  }
}

void KernelWriter::decorateOnce(Id id, spv::Decoration decoration, Operands operands) {
  spirv::Words key = {id, decoration};
  append_range(key, operands);
  if (decorated.insert(std::move(key)).second)
    builder.decorate(id, decoration, operands);
}

/// Attributes, and the metadata that consists of strings and numbers.
void KernelWriter::writeAuxiliaryData(const GlobalObject &global) {
  const auto *function = dyn_cast<Function>(&global);
  auto write = [&](AuxiliaryData kind, Operands operands) {
    builder.requireExtension("SPV_KHR_non_semantic_info");
    IdList words = {builder.importSet("NonSemantic.AuxData"), kind, idOf(&global)};
    append_range(words, operands);
    builder.addValue(Section::Trailer, spv::OpExtInst, builder.type(spv::OpTypeVoid), words);
  };
  for (Attribute attribute : function ? function->getAttributes().getFnAttrs()
                                      : cast<GlobalVariable>(global).getAttributes()) {
    const bool isText = attribute.isStringAttribute();
    IdList operands = {
        builder.string(isText ? attribute.getKindAsString().str() : attribute.getAsString())};
    if (isText && !attribute.getValueAsString().empty())
      operands.push_back(builder.string(attribute.getValueAsString()));
    write(function ? FunctionAttribute : VariableAttribute, operands);
  }
  SmallVector<StringRef> names;
  module.getMDKindNames(names);
  SmallVector<std::pair<unsigned, MDNode *>> nodes;
  global.getAllMetadata(nodes);
  for (auto [kind, node] : nodes) {
    IdList operands = {builder.string(names[kind])};
    for (const MDOperand &operand : node->operands())
      if (const auto *text = dyn_cast_or_null<MDString>(operand))
        operands.push_back(builder.string(text->getString()));
      else if (const auto *number = mdconst::dyn_extract_or_null<ConstantInt>(operand))
        operands.push_back(idOf(number));
    if (isa<MDTuple>(node) && operands.size() == 1 + node->getNumOperands())
      write(function ? FunctionMetadata : VariableMetadata, operands);
  }
}

} // namespace clast::writer
