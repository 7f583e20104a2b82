#include "compiler/ir/decorations.h"
#include "compiler/import/spirv/state.h"

using namespace llvm;

namespace clast::reader {
namespace {

void addAttribute(GlobalObject &global, const std::string &name, const std::string &value) {
  LLVMContext &context = global.getContext();
  const Attribute::AttrKind kind = Attribute::getAttrKindFromName(name);
  auto *function = dyn_cast<Function>(&global);
  // Those with operands, such as `memory(none)`, only repeat what an optimizer finds out.
  if (value.empty() && name.ends_with(')'))
    return;
  if (!function)
    cast<GlobalVariable>(global).addAttribute(name, value);
  else if (kind == Attribute::None)
    function->addFnAttr(name, value);
  else if (Attribute::isEnumAttrKind(kind) && Attribute::canUseAsFnAttr(kind))
    function->addFnAttr(Attribute::get(context, kind));
}

/// OpenCL has no use for these, so they become metadata that a compile refuses.
bool isOnlyForIr(uint32_t kind) {
  return kind == spv::DecorationBinding || kind == spv::DecorationDescriptorSet;
}

} // namespace

bool isReadDecoration(uint32_t kind) {
  return ir::isUnderstoodDecoration(kind) || isOnlyForIr(kind) ||
         kind == spv::DecorationSideEffectsINTEL || kind == saturatedToLargest;
}

void keepDecorations(const State &state, Id id, Value &value) {
  for (const auto &[kind, operands] : state.index.decorationsOf(id)) {
    if (isOnlyForIr(kind) && !operands.empty())
      ir::addDecoration(value, ir::makeDecoration(state.context, {kind, operands[0]}));
    const ir::DecorationInfo *known = ir::findDecoration(kind);
    if (!known || !known->isReadBack)
      continue;
    const size_t count = std::min<size_t>(known->firstOfString, operands.size());
    SmallVector<uint32_t> numbers = {kind};
    append_range(numbers, operands.first(count));
    const std::string text = spirv::readString(operands.subspan(count));
    ir::addDecoration(value,
                      ir::makeDecoration(state.context, numbers,
                                         count < operands.size() ? std::optional<StringRef>(text)
                                                                 : std::nullopt));
  }
}

/// The instructions are a function's metadata and attribute, and then a variable's.
void readAuxiliaryData(State &state) {
  const Index &index = state.index;
  for (const Op &op : index.instructions()) {
    if (op.opcode != spv::OpExtInst || index.setOf(op) != "NonSemantic.AuxData" || op[1] > 3)
      continue;
    state.current = &op;
    auto *global = dyn_cast_or_null<GlobalObject>(state.lookup(op[2]));
    if (!global)
      continue;
    const std::string name = index.stringOf(op[3]);
    if (op[1] % 2 == 1) {
      addAttribute(*global, name, op.size() > 4 ? index.stringOf(op[4]) : "");
      continue;
    }
    SmallVector<Metadata *> operands;
    for (Id id : op.from(4))
      if (index.definition(id).opcode == spv::OpString)
        operands.push_back(MDString::get(state.context, index.stringOf(id)));
      else
        operands.push_back(ConstantAsMetadata::get(state.constant(id)));
    if (name != "dbg" && !global->hasMetadata(name))
      global->setMetadata(name, MDNode::get(state.context, operands));
  }
}

} // namespace clast::reader
