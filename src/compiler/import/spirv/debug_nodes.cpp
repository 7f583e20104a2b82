#include "compiler/import/spirv/debug_reader.h"
#include "compiler/ir/debug_vocabulary.h"
#include "compiler/ir/types.h"

#include <llvm/Support/SaveAndRestore.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

using namespace llvm;

namespace clast::reader {
namespace {

constexpr unsigned deepestNesting = 200;

unsigned entryIn(ArrayRef<unsigned> list, uint64_t number) {
  require(number < list.size(), "an enumerant is unknown");
  return list[number];
}

uint64_t bitsOf(const DIType *type) {
  const auto *derived = dyn_cast_or_null<DIDerivedType>(type);
  if (derived && derived->getSizeInBits() == 0)
    return bitsOf(derived->getBaseType());
  return type ? type->getSizeInBits() : 0;
}

} // namespace

uint64_t DebugReader::constant(Id id) const {
  const auto *value = dyn_cast_or_null<ConstantInt>(state.lookup(id));
  return value ? value->getLimitedValue() : 0;
}

uint64_t DebugReader::number(const Entry &entry, size_t index) const {
  return entry.isNonSemantic ? constant(entry[index]) : entry[index];
}

std::string DebugReader::text(Id id) const {
  return state.index.definition(id).opcode == spv::OpString ? state.index.stringOf(id) : "";
}

/// Null also while the node is being read, which ends a cycle that passes no record.
MDNode *DebugReader::nodeOf(Id id) {
  if (auto [known, isNew] = nodes.try_emplace(id); !isNew || depth > deepestNesting)
    return known->second;
  const SaveAndRestore deeper(depth, depth + 1);
  try {
    if (std::optional<Entry> entry = entryOf(state.index.definition(id))) {
      MDNode *node = readNode(*entry);
      nodes[id].reset(node);
    }
  } catch (const Refusal &) {
    return nodes[id];
  }
  return nodes[id];
}

DIScope *DebugReader::scopeOf(Id id) {
  auto *scope = as<DIScope>(id);
  return isa_and_nonnull<DILocalScope, DINamespace, DICompositeType>(scope) ? scope : unit;
}

DIFile *DebugReader::readFile(const Entry &entry) {
  std::string source = entry.size() > 1 ? text(entry[1]) : "";
  const std::vector<Op> &all = state.index.instructions();
  for (const Op &next : ArrayRef(all).drop_front(&entry.op - all.data() + 1)) {
    const std::optional<Entry> more = entryOf(next);
    if (!more || more->opcode() != NonSemanticShaderDebugInfo100DebugSourceContinued)
      break;
    source += text((*more)[0]);
  }
  // The Khronos translator keeps a checksum in the place of the text.
  const bool hasText = !source.empty() && !source.starts_with("//__CSK_");
  return builder.createFile(text(entry[0]), "", std::nullopt,
                            hasText ? std::optional<StringRef>(source) : std::nullopt);
}

DIType *DebugReader::readArray(const Entry &entry) {
  auto *element = as<DIType>(entry[0]);
  require(element != nullptr, "an element's type is unknown");
  const bool isVector = entry.opcode() == NonSemanticShaderDebugInfo100DebugTypeVector;
  uint64_t bits = bitsOf(element);
  SmallVector<Metadata *> dimensions;
  for (size_t index = 1; index < entry.size(); ++index) {
    // The Khronos translator adds lower bounds, and an unknown length is no constant.
    const uint64_t length = isVector ? number(entry, index) : constant(entry[index]);
    if (length == 0)
      continue;
    dimensions.push_back(builder.getOrCreateSubrange(0, static_cast<int64_t>(length)));
    bits *= isVector ? PowerOf2Ceil(length) : length;
  }
  const DINodeArray ranges = builder.getOrCreateArray(dimensions);
  return isVector ? builder.createVectorType(bits, 0, element, ranges)
                  : builder.createArrayType(bits, 0, element, ranges);
}

DIType *DebugReader::readEnumeration(const Entry &entry) {
  SmallVector<Metadata *> items;
  for (size_t index = 8; index + 1 < entry.size(); index += 2)
    if (const auto *value = dyn_cast_or_null<ConstantInt>(state.lookup(entry[index])))
      items.push_back(builder.createEnumerator(text(entry[index + 1]),
                                               value->getValue().sextOrTrunc(64).getZExtValue()));
  auto *file = as<DIFile>(entry[2]);
  return builder.createEnumerationType(unit, text(entry[0]), file, number(entry, 3),
                                       constant(entry[6]), 0, builder.getOrCreateArray(items),
                                       as<DIType>(entry[1]));
}

DIType *DebugReader::readRecord(const Entry &entry) {
  const bool isOpaque = (number(entry, 8) & NonSemanticShaderDebugInfo100FlagFwdDecl) != 0;
  auto *file = as<DIFile>(entry[2]);
  DICompositeType *record =
      MDNode::replaceWithDistinct(TempDICompositeType(builder.createReplaceableCompositeType(
          entryIn(ir::debugRecordTags, number(entry, 1)), text(entry[0]), unit, file,
          number(entry, 3), 0, constant(entry[7]), 0,
          isOpaque ? DINode::FlagFwdDecl : DINode::FlagZero)));
  nodes[entry.op.result].reset(record);
  SmallVector<Metadata *> members;
  for (size_t index = 9; index < entry.size(); ++index) {
    const std::optional<Entry> member = entryOf(state.index.definition(entry[index]));
    if (!member || member->opcode() != NonSemanticShaderDebugInfo100DebugTypeMember)
      continue;
    // Only in OpenCL's set does a member name its parent.
    const size_t offset = entry.isNonSemantic ? 5 : 6;
    auto *type = as<DIType>((*member)[1]);
    members.push_back(builder.createMemberType(
        record, text((*member)[0]), as<DIFile>((*member)[2]), number(*member, 3),
        constant((*member)[offset + 1]), 0, constant((*member)[offset]), DINode::FlagZero, type));
  }
  builder.replaceArrays(record, builder.getOrCreateArray(members));
  return record;
}

MDNode *DebugReader::readType(const Entry &entry) {
  switch (entry.opcode()) {
  case NonSemanticShaderDebugInfo100DebugTypeBasic:
    if (const uint64_t encoding = number(entry, 2))
      return builder.createBasicType(text(entry[0]), constant(entry[1]),
                                     entryIn(ir::debugEncodings, encoding));
    if (Id record = records.lookup(text(entry[0])))
      return nodeOf(record);
    return text(entry[0]) == "void" ? nullptr : builder.createUnspecifiedType(text(entry[0]));
  case NonSemanticShaderDebugInfo100DebugTypePointer: {
    const auto storage = static_cast<spv::StorageClass>(number(entry, 1) & spv::StorageClassMax);
    auto *base = as<DIType>(entry[0]);
    if (number(entry, 2) & NonSemanticShaderDebugInfo100FlagLValueReference && base)
      return builder.createReferenceType(dwarf::DW_TAG_reference_type, base,
                                         state.index.pointerBits, 0, ir::addressSpaceOf(storage));
    return builder.createPointerType(base, state.index.pointerBits, 0, ir::addressSpaceOf(storage));
  }
  case NonSemanticShaderDebugInfo100DebugTypeQualifier:
    return builder.createQualifiedType(entryIn(ir::debugQualifiers, number(entry, 1)),
                                       as<DIType>(entry[0]));
  case NonSemanticShaderDebugInfo100DebugTypedef: {
    auto *base = as<DIType>(entry[1]);
    return builder.createTypedef(base, text(entry[0]), as<DIFile>(entry[2]), number(entry, 3),
                                 unit);
  }
  case NonSemanticShaderDebugInfo100DebugTypeFunction: {
    SmallVector<Metadata *> parts;
    for (size_t index = 1; index < entry.size(); ++index)
      parts.push_back(as<DIType>(entry[index]));
    return builder.createSubroutineType(builder.getOrCreateTypeArray(parts));
  }
  case NonSemanticShaderDebugInfo100DebugTypeArray:
  case NonSemanticShaderDebugInfo100DebugTypeVector: return readArray(entry);
  case NonSemanticShaderDebugInfo100DebugTypeEnum: return readEnumeration(entry);
  case NonSemanticShaderDebugInfo100DebugTypeComposite: return readRecord(entry);
  default: return nullptr;
  }
}

DISubprogram *DebugReader::readFunction(const Entry &entry) {
  auto *type = as<DISubroutineType>(entry[1]);
  auto *file = as<DIFile>(entry[2]);
  DIScope *parent = scopeOf(entry[5]);
  const uint64_t flags = number(entry, 7);
  return builder.createFunction(
      isa<DINamespace>(parent) ? parent : unit, text(entry[0]), text(entry[6]),
      file ? file : unit->getFile(), number(entry, 3),
      type ? type : builder.createSubroutineType(builder.getOrCreateTypeArray({})),
      number(entry, 8), DINode::FlagZero,
      DISubprogram::toSPFlags(flags & NonSemanticShaderDebugInfo100FlagIsLocal, true,
                              flags & NonSemanticShaderDebugInfo100FlagIsOptimized));
}

/// A block with a name is a namespace.
DIScope *DebugReader::readBlock(const Entry &entry) {
  if (entry.opcode() == NonSemanticShaderDebugInfo100DebugLexicalBlockDiscriminator)
    return as<DILocalScope>(entry[2]);
  DIScope *parent = scopeOf(entry[3]);
  if (entry.size() > 4)
    return builder.createNameSpace(parent, text(entry[4]), false);
  auto *file = as<DIFile>(entry[0]);
  return isa<DILocalScope>(parent) && file
             ? builder.createLexicalBlock(parent, file, number(entry, 1), number(entry, 2))
             : nullptr;
}

DIExpression *DebugReader::readExpression(const Entry &entry) {
  SmallVector<uint64_t> elements;
  for (size_t index = 0; index < entry.size(); ++index) {
    const std::optional<Entry> step = entryOf(state.index.definition(entry[index]));
    require(step.has_value(), "an operation is expected");
    elements.push_back(entryIn(ir::debugOperations, number(*step, 0)));
    for (size_t operand = 1; operand < step->size(); ++operand)
      elements.push_back(number(*step, operand));
  }
  DIExpression *expression = builder.createExpression(elements);
  return expression->isValid() ? expression : nullptr;
}

MDNode *DebugReader::readNode(const Entry &entry) {
  if (entry.opcode() == NonSemanticShaderDebugInfo100DebugSource)
    return readFile(entry);
  needUnit(nullptr, DICompileUnit::FullDebug);
  switch (entry.opcode()) {
  case NonSemanticShaderDebugInfo100DebugTypeTemplate: return nodeOf(entry[0]);
  case NonSemanticShaderDebugInfo100DebugFunction: return readFunction(entry);
  case NonSemanticShaderDebugInfo100DebugLexicalBlock:
  case NonSemanticShaderDebugInfo100DebugLexicalBlockDiscriminator: return readBlock(entry);
  case NonSemanticShaderDebugInfo100DebugExpression: return readExpression(entry);
  case NonSemanticShaderDebugInfo100DebugInlinedAt: {
    // Version 200 has a column after the line.
    const size_t at = state.index.setOf(entry.op).ends_with("200") ? 2 : 1;
    auto *scope = as<DILocalScope>(entry[at]);
    auto *outer = entry.size() > at + 1 ? as<DILocation>(entry[at + 1]) : nullptr;
    return scope ? DILocation::getDistinct(state.context, number(entry, 0), 0, scope, outer)
                 : nullptr;
  }
  case NonSemanticShaderDebugInfo100DebugLocalVariable: {
    auto *type = as<DIType>(entry[1]);
    auto *file = as<DIFile>(entry[2]);
    auto *scope = as<DILocalScope>(entry[5]);
    require(scope != nullptr, "a variable is in no function");
    const uint16_t position = entry.size() > 7 ? number(entry, 7) : 0;
    return position != 0 ? builder.createParameterVariable(scope, text(entry[0]), position, file,
                                                           number(entry, 3), type, true)
                         : builder.createAutoVariable(scope, text(entry[0]), file, number(entry, 3),
                                                      type, true);
  }
  case NonSemanticShaderDebugInfo100DebugGlobalVariable: {
    auto *type = as<DIType>(entry[1]);
    auto *file = as<DIFile>(entry[2]);
    require(type != nullptr, "a variable has no type");
    return builder.createGlobalVariableExpression(
        scopeOf(entry[5]), text(entry[0]), text(entry[6]), file, number(entry, 3), type,
        number(entry, 8) & NonSemanticShaderDebugInfo100FlagIsLocal);
  }
  default: return readType(entry);
  }
}

} // namespace clast::reader
