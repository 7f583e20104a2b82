#include "program/program.h"

#include <algorithm>

namespace clast::random {
namespace {

using Kind = Statement::Kind;

constexpr const char *barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

std::string spell(const Expression &expression) {
  std::string text;
  for (const char *next = expression.format.c_str(); *next; ++next) {
    if (*next != '$') {
      text += *next;
      continue;
    }
    ++next;
    text += spell(expression.operands[*next >= 'a' ? *next - 'a' + 10 : *next - '0']);
  }
  return text;
}

std::string spell(const Variable &variable) {
  std::string space =
      variable.space == Space::Private ? "" : nameOf(variable.space) + std::string(" ");
  std::string text = variable.type->declare(space + variable.name());
  if (variable.alignment > variable.type->alignment)
    text += " __attribute__((aligned(" + std::to_string(variable.alignment) + ")))";
  return text;
}

template <class T> std::string spellList(const std::vector<T> &items) {
  std::string text;
  for (const T &item : items)
    text += (text.empty() ? "" : ", ") + spell(item);
  return text;
}

class Printer {
public:
  std::string text;

  void print(const Block &block) {
    for (const Statement &statement : block)
      print(statement);
  }

  void print(const Function &function, const std::string &head) {
    line("");
    nest(head + "(" + (function.parameters.empty() ? "void" : spellList(function.parameters)) + ")",
         function.body);
  }

private:
  void line(const std::string &content) { text += std::string(depth * 2, ' ') + content + "\n"; }

  void nest(const std::string &head, const Block &body, const std::string &tail = "") {
    line(head.empty() ? "{" : head + " {");
    ++depth;
    print(body);
    --depth;
    line("}" + tail);
  }

  void print(const Statement &statement) {
    std::string number = std::to_string(statement.number);
    std::string list = spellList(statement.expressions);
    auto part = [&](size_t index) { return spell(statement.expressions[index]); };
    switch (statement.kind) {
    case Kind::Effect: return line(list + ";");
    case Kind::Declare:
      return line(spell(statement.variable) + (list.empty() ? "" : " = " + list) + ";");
    case Kind::Call:
      return line((statement.variable.id ? statement.variable.name() + " = f" : "f") + number +
                  "(" + list + ");");
    case Kind::If:
      nest("if (" + list + ")", statement.body);
      if (!statement.otherwise.empty())
        nest("else", statement.otherwise);
      return;
    case Kind::For:
      return nest("for (" + part(0) + "; " + part(1) + "; " + part(2) + ")", statement.body);
    case Kind::While: return nest("while (" + list + ")", statement.body);
    case Kind::DoWhile: return nest("do", statement.body, " while (" + list + ");");
    case Kind::Switch: return nest("switch (" + list + ")", statement.body);
    case Kind::Case: return line("case " + number + ":;");
    case Kind::Default: return line("default:;");
    case Kind::Label: return line("L" + number + ":;");
    case Kind::Goto: return line("goto L" + number + ";");
    case Kind::Break: return line("break;");
    case Kind::Continue: return line("continue;");
    case Kind::Return: return line(list.empty() ? "return;" : "return " + list + ";");
    case Kind::Exchange:
      line(barrier);
      print(statement.body);
      return line(barrier);
    }
  }

  unsigned depth = 0;
};

} // namespace

std::string print(const Program &program) {
  Printer printer;
  printer.print(program.variables);
  for (size_t index = 0; index < program.firstKernel(); ++index) {
    const Function &function = program.functions[index];
    printer.print(function, (function.noInline ? "__attribute__((noinline)) " : "") +
                                (function.result ? function.result->name : "void") + " f" +
                                std::to_string(index));
  }
  for (size_t index = program.firstKernel(); const Launch &launch : program.workload.launches)
    printer.print(program.functions[index++], "kernel void " + launch.kernel);

  std::string text = std::move(printer.text);
  const std::vector<Definition> &definitions = program.types->definitions();
  std::for_each(definitions.rbegin(), definitions.rend(), [&](const Definition &definition) {
    if (text.find(definition.name) != std::string::npos)
      text.insert(0, definition.text + "\n");
  });
  return program.mayFuse ? text : "#pragma OPENCL FP_CONTRACT OFF\n" + text;
}

} // namespace clast::random
