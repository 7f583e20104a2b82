#include "spirv/builder.h"

#include "spirv/parser.h"

namespace clast::spirv {
namespace {

constexpr size_t maxInstructionWords = 0xffff;

uint32_t firstWord(spv::Op opcode, size_t wordCount) {
  return static_cast<uint32_t>(wordCount) << spv::WordCountShift | opcode;
}

Section sectionBeforeFunctions(spv::Op opcode) {
  switch (opcode) {
  case spv::OpExtInstImport: return Section::Imports;
  case spv::OpMemoryModel: return Section::MemoryModel;
  case spv::OpEntryPoint: return Section::EntryPoints;
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId: return Section::ExecutionModes;
  case spv::OpString:
  case spv::OpSource:
  case spv::OpSourceContinued:
  case spv::OpSourceExtension: return Section::Strings;
  case spv::OpName:
  case spv::OpMemberName:
  case spv::OpModuleProcessed: return Section::Names;
  case spv::OpDecorate:
  case spv::OpDecorateId:
  case spv::OpDecorateString:
  case spv::OpDecorationGroup:
  case spv::OpGroupDecorate:
  case spv::OpGroupMemberDecorate:
  case spv::OpMemberDecorate:
  case spv::OpMemberDecorateString: return Section::Annotations;
  default: return Section::Globals;
  }
}

} // namespace

void appendString(Words &words, std::string_view text) {
  size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  text.copy(reinterpret_cast<char *>(&words[start]), text.size());
}

size_t Builder::WordsHash::operator()(const Words &words) const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint32_t)});
}

void Builder::append(Section section, spv::Op opcode, Operands head, Operands tail) {
  size_t wordCount = 1 + head.size() + tail.size();
  instructionTooLong |= wordCount > maxInstructionWords;
  Words &words = sections[static_cast<size_t>(section)];
  words.push_back(firstWord(opcode, wordCount));
  words.insert(words.end(), head.begin(), head.end());
  words.insert(words.end(), tail.begin(), tail.end());
}

void Builder::add(Section section, spv::Op opcode, Operands operands) {
  append(section, opcode, {}, operands);
}

void Builder::adopt(spv::Op opcode, Operands operands) {
  if (operands.empty())
    return;
  if (opcode == spv::OpCapability)
    return requireCapability(static_cast<spv::Capability>(operands[0]));
  if (opcode == spv::OpExtension)
    return requireExtension(readString(operands));
  add(sectionBeforeFunctions(opcode), opcode, operands);
  if (opcode == spv::OpExtInstImport)
    imports.emplace(readString(operands.subspan(1)), operands[0]);
  if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypeFunction) {
    key.assign({opcode, 0});
    key.insert(key.end(), operands.begin() + 1, operands.end());
    globals.emplace(key, operands[0]);
  }
}

Id Builder::addValue(Section section, spv::Op opcode, Id type, Operands operands) {
  Id id = newId();
  append(section, opcode, {type, id}, operands);
  return id;
}

Id Builder::namedOnce(std::map<std::string, Id, std::less<>> &known, Section section,
                      spv::Op opcode, std::string_view text) {
  if (auto found = known.find(text); found != known.end())
    return found->second;
  Id id = newId();
  Words operands = {id};
  appendString(operands, text);
  add(section, opcode, operands);
  known.emplace(text, id);
  return id;
}

Id Builder::importSet(std::string_view name) {
  return namedOnce(imports, Section::Imports, spv::OpExtInstImport, name);
}

Id Builder::string(std::string_view text) {
  return namedOnce(strings, Section::Strings, spv::OpString, text);
}

Id Builder::globalOnce(spv::Op opcode, Id type, Operands operands) {
  key.assign({opcode, type});
  key.insert(key.end(), operands.begin(), operands.end());
  auto [entry, isNew] = globals.try_emplace(key);
  if (isNew)
    entry->second = type != 0 ? addValue(Section::Globals, opcode, type, operands)
                              : distinctType(opcode, operands);
  return entry->second;
}

Id Builder::type(spv::Op opcode, Operands operands) { return globalOnce(opcode, 0, operands); }

Id Builder::constant(spv::Op opcode, Id type, Operands operands) {
  return globalOnce(opcode, type, operands);
}

Id Builder::distinctType(spv::Op opcode, Operands operands) {
  Id id = newId();
  append(Section::Globals, opcode, {id}, operands);
  return id;
}

void Builder::name(Id target, std::string_view text) {
  Words operands = {target};
  appendString(operands, text);
  add(Section::Names, spv::OpName, operands);
}

void Builder::decorate(Id target, spv::Decoration decoration, Operands operands) {
  append(Section::Annotations, spv::OpDecorate, {target, decoration}, operands);
}

void Builder::decorateMember(Id type, uint32_t member, spv::Decoration decoration,
                             Operands operands) {
  append(Section::Annotations, spv::OpMemberDecorate, {type, member, decoration}, operands);
}

Words Builder::finish(uint32_t version) const {
  constexpr uint32_t unregisteredGenerator = 0;
  Words module = {spv::MagicNumber, version, unregisteredGenerator, nextId, 0};
  for (spv::Capability capability : capabilities)
    module.insert(module.end(), {firstWord(spv::OpCapability, 2), capability});
  for (const std::string &extension : extensions) {
    size_t start = module.size();
    module.push_back(0);
    appendString(module, extension);
    module[start] = firstWord(spv::OpExtension, module.size() - start);
  }
  for (const Words &section : sections)
    module.insert(module.end(), section.begin(), section.end());
  return module;
}

} // namespace clast::spirv
