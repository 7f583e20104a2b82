// Writes the tables of src/compiler/ir/grammar.cpp from SPIR-V's grammar files.

#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

using namespace llvm;

namespace {

json::Value load(const char *path) {
  ExitOnError check(std::string(path) + ": ");
  return check(json::parse(check(errorOrToExpected(MemoryBuffer::getFile(path)))->getBuffer()));
}

std::vector<const json::Object *> objectsIn(const json::Object &parent, StringRef key) {
  std::vector<const json::Object *> objects;
  if (const json::Array *array = parent.getArray(key))
    for (const json::Value &element : *array)
      objects.push_back(element.getAsObject());
  return objects;
}

/// The first of a list of alternatives that is open to kernels.
StringRef firstOf(const json::Object &entry, StringRef key) {
  if (const json::Array *array = entry.getArray(key))
    for (const json::Value &element : *array)
      if (element != "Shader")
        return *element.getAsString();
  return "";
}

void writeAvailability(raw_ostream &out, const json::Object &entry) {
  StringRef version = entry.getString("version").value_or("1.0");
  out << "{\"" << firstOf(entry, "capabilities") << "\", \"" << firstOf(entry, "extensions")
      << "\", ";
  if (version == "None")
    out << "noVersion}";
  else
    out << "spirvVersion(" << version.front() << ", " << version.back() << ")}";
}

void writeInstruction(raw_ostream &out, const json::Object &instruction) {
  bool hasType = false;
  bool hasResult = false;
  unsigned position = 0;
  unsigned required = 0;
  uint32_t literals = 0;
  for (const json::Object *operand : objectsIn(instruction, "operands")) {
    StringRef kind = *operand->getString("kind");
    hasType |= kind == "IdResultType";
    hasResult |= kind == "IdResult";
    if (kind.starts_with("IdResult"))
      continue;
    std::optional<StringRef> quantifier = operand->getString("quantifier");
    required += !quantifier;
    if (!kind.starts_with("Id"))
      literals |= (quantifier == "*" ? ~0U : 1U) << position;
    ++position;
  }
  StringRef name = *instruction.getString("opname");
  name.consume_front("Op");
  out << "    {\"" << name << "\", " << *instruction.getInteger("opcode") << ", ";
  writeAvailability(out, instruction);
  out << ", " << hasType << ", " << hasResult << ", " << required << ", " << literals << "U},\n";
}

void writeEnumerants(raw_ostream &out, const json::Object &kind) {
  for (const json::Object *enumerant : objectsIn(kind, "enumerants")) {
    out << "    {\"" << *enumerant->getString("enumerant") << "\", "
        << *enumerant->getInteger("value") << ", ";
    writeAvailability(out, *enumerant);
    out << "},\n";
  }
}

} // namespace

int main(int count, char **arguments) {
  if (count != 4) {
    errs() << "usage: generate CORE_GRAMMAR OPENCL_GRAMMAR OUTPUT\n";
    return 2;
  }
  json::Value core = load(arguments[1]);
  json::Value opencl = load(arguments[2]);
  std::error_code error;
  raw_fd_ostream out(arguments[3], error);
  if (error) {
    errs() << arguments[3] << ": " << error.message() << '\n';
    return 1;
  }

  for (auto [name, grammar] :
       {std::pair{"coreInstructions", &core}, {"openclInstructions", &opencl}}) {
    out << "constexpr InstructionInfo " << name << "[] = {\n";
    for (const json::Object *instruction : objectsIn(*grammar->getAsObject(), "instructions"))
      writeInstruction(out, *instruction);
    out << "};\n";
  }
  for (const json::Object *kind : objectsIn(*core.getAsObject(), "operand_kinds"))
    if (StringRef name = *kind->getString("kind");
        is_contained({"Capability", "BuiltIn", "ExecutionMode"}, name)) {
      out << "constexpr Enumerant valuesOf" << name << "[] = {\n";
      writeEnumerants(out, *kind);
      out << "};\n";
    }
}
