#include "compiler/import/llvm_ir/normalize.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace clast::normalize {
namespace {

constexpr StringLiteral hoistedPrefix = "%constant.expression.";
constexpr StringLiteral binaryOperators[] = {"add",  "sub",  "xor",  "mul",  "udiv", "sdiv", "urem",
                                             "srem", "and",  "or",   "shl",  "lshr", "ashr", "fadd",
                                             "fsub", "fmul", "fdiv", "frem", "icmp", "fcmp"};
constexpr StringLiteral droppedOperators[] = {
    "zext",   "sext", "fptrunc",      "fpext",       "fptoui", "fptosi", "uitofp", "sitofp",
    "select", "fneg", "extractvalue", "insertvalue", "mul",    "udiv",   "sdiv",   "urem",
    "srem",   "and",  "or",           "shl",         "lshr",   "ashr",   "fadd",   "fsub",
    "fmul",   "fdiv", "frem",         "icmp",        "fcmp"};
/// LLVM still has constant expressions of these.
constexpr StringLiteral keptOperators[] = {
    "add",          "sub",     "xor",           "trunc",         "ptrtoint",       "ptrtoaddr",
    "inttoptr",     "bitcast", "addrspacecast", "getelementptr", "extractelement", "insertelement",
    "shufflevector"};

bool isOperator(StringRef word) {
  return is_contained(droppedOperators, word) || is_contained(keptOperators, word);
}

/// Whether the words are an operator with its flags or its predicate. In `icmp eq ptr inttoptr`,
/// the first is an instruction, and only the last starts an expression.
bool isExpressionHead(StringRef words) {
  auto [first, rest] = words.split(' ');
  return words.ends_with(" ") && isOperator(first) && none_of(split(rest, ' '), isOperator);
}

bool isNamePart(char character) {
  return isAlnum(character) || StringRef("%@!_.$-").contains(character);
}

/// A name, a quoted string, all that a bracket encloses, or else one character.
StringRef firstToken(StringRef text) {
  if (!text.empty() && isNamePart(text[0]))
    return text.take_while(isNamePart);
  int depth = 0;
  bool isQuoted = false;
  for (auto [index, character] : enumerate(text)) {
    isQuoted ^= character == '"';
    if (!isQuoted)
      depth += StringRef("([{<").contains(character) - StringRef(")]}>").contains(character);
    if (depth <= 0 && !isQuoted)
      return text.take_front(index + 1);
  }
  return text;
}

StringRef afterToken(StringRef text) { return text.drop_front(firstToken(text).size()); }

/// An instruction names the type of both its operands once.
std::string withoutSecondType(StringRef operands) {
  StringRef rest = operands;
  while (!rest.empty() && !rest.consume_front(","))
    rest = afterToken(rest);
  std::string first = operands.drop_back(rest.size()).str();
  rest = afterToken(rest.ltrim());
  while (rest.starts_with("*") || rest.starts_with("\"") || rest.consume_front(" addrspace"))
    rest = afterToken(rest);
  return first + rest.str();
}

/// Before LLVM 19, `inrange` stood before an index, as in the address of a table of virtual
/// functions.
std::string withoutRanges(StringRef line) {
  constexpr StringRef marker = ", inrange i";
  std::string result;
  for (size_t at = line.find(marker); at != StringRef::npos; at = line.find(marker)) {
    result += line.take_front(at);
    result += count(result, '"') % 2 == 0 ? StringRef(", i") : marker;
    line = line.drop_front(at + marker.size());
  }
  return result + line.str();
}

/// Turns the constant expressions of one function that LLVM has dropped into instructions, along
/// with those around them. All other text stays as it is.
class Hoister {
public:
  std::string rewrite(StringRef text, unsigned depth = 0) {
    constexpr unsigned maxDepth = 100;
    std::string result;
    while (!text.empty() && text[0] != ';' && depth < maxDepth) {
      StringRef token = firstToken(text);
      // Flags and a predicate stand between the operator and its operands.
      StringRef head =
          text.take_while([](char character) { return isLower(character) || character == ' '; });
      StringRef rest = text.drop_front(head.size());
      StringRef operands = rest.starts_with("(") && isExpressionHead(head) ? firstToken(rest) : "";
      if (operands.ends_with(")")) {
        unsigned countBefore = count;
        std::string inner = rewrite(operands.drop_front().drop_back(), depth + 1);
        if (count == countBefore && is_contained(keptOperators, token)) {
          result += head.str() + operands.str();
        } else {
          std::string name = hoistedPrefix.str() + utostr(count++);
          bool isBinary = is_contained(binaryOperators, token);
          instructions +=
              name + " = " + head.str() + (isBinary ? withoutSecondType(inner) : inner) + ' ';
          result += name;
        }
        text = rest.drop_front(operands.size());
        continue;
      }
      // Expressions are looked for in an argument list and in a phi, but not in other constants.
      bool enters = token.starts_with("(") || token.starts_with("[ ");
      result += enters ? token.take_front() : token;
      text = text.drop_front(enters ? 1 : token.size());
    }
    return result + text.str();
  }

  std::string instructions;

private:
  unsigned count = 0;
};

} // namespace

std::string upgradeText(std::string_view text) {
  std::string result;
  std::optional<Hoister> function;
  size_t entry = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    if (function && line.starts_with("}")) {
      result.insert(entry, function->instructions);
      function.reset();
    }
    bool isEntryLabel =
        function && entry == result.size() && line.split(';').first.rtrim().ends_with(":");
    const std::string plain = withoutRanges(line);
    result += function && !line.contains("@llvm.dbg.") ? function->rewrite(plain) : plain;
    if (constexpr StringLiteral renamed = "DW_CC_LLVM_OpenCLKernel"; line.contains(renamed))
      result.replace(result.rfind(renamed), renamed.size(), "DW_CC_LLVM_DeviceKernel");
    result += '\n';
    if (line.starts_with("define "))
      function.emplace();
    if (line.starts_with("define ") || isEntryLabel)
      entry = result.size();
  }
  result.pop_back();
  return result;
}

} // namespace clast::normalize
