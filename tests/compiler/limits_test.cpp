#include "clast/options.h"
#include "compile_helpers.h"
#include "support/limits.h"

namespace clast::test {
namespace {

using std::to_string;

/// Macros A0 to A`depth`, each of which expands the one before it twice.
std::string doublingMacros(int depth) {
  std::string text = "#define A0\n";
  for (int level = 1; level <= depth; ++level)
    text += "#define A" + to_string(level) + repeated(" A" + to_string(level - 1), 2) + "\n";
  return text + kernelWith("A" + to_string(depth));
}

/// Functions that return pointers are always inlined.
std::string doublingCalls(int depth) {
  std::string text = "global int *f0(global int *p) { return p + *p; }\n";
  for (int level = 1; level <= depth; ++level)
    text += "global int *f" + to_string(level) + "(global int *p) { return " +
            repeated("f" + to_string(level - 1) + "(", 2) + "p)); }\n";
  return text + kernelWith("*f" + to_string(depth) + "(o) = 1;");
}

/// Each level passes all its pointers on twice, with one more to either of two variables.
std::string doublingObjects(int depth) {
  std::string text;
  for (int level = depth; level >= 0; --level) {
    std::string parameters = "int *p0";
    std::string arguments = "p0";
    for (int index = 1; index <= level; ++index) {
      parameters += ", int *p" + to_string(index);
      arguments += ", p" + to_string(index);
    }
    std::string call = "f" + to_string(level + 1) + "(" + arguments;
    text += "__attribute__((noinline)) void f" + to_string(level) + "(" + parameters + ") {" +
            (level == depth ? "*p0 += 1;" : "int a, b; " + call + ", &a); " + call + ", &b);") +
            "}\n";
  }
  return text + kernelWith("int x = 0; f0(&x); *o = x;");
}

std::string arrayOf(const std::string &qualifier, uint64_t bytes) {
  return kernelWith(qualifier + " char a[" + to_string(bytes) + "]; a[o[0]] = 1; o[0] = a[o[1]];");
}

TEST(Limits, SourceSize) {
  std::string source = kernelWith("*o = 1;");
  source.resize(limits::sourceBytes, ' ');
  EXPECT_TRUE(accepted(compileSource(source)));
  EXPECT_TRUE(refused(compileSource(source + " "), "k.cl: error: the source is larger"));
}

TEST(Limits, Tokens) {
  EXPECT_TRUE(accepted(compileSource(doublingMacros(21))));
  EXPECT_TRUE(refused(compileSource(doublingMacros(22)), "k.cl:25:1: error: the program expands"));
}

TEST(Limits, BracketNesting) {
  auto nested = [](size_t depth) {
    return kernelWith("*o = " + repeated("(", depth) + "1" + repeated(")", depth) + ";");
  };
  EXPECT_TRUE(accepted(compileSource(nested(2048))));
  EXPECT_TRUE(refused(compileSource(nested(2100)), "bracket nesting level exceeded"));
}

TEST(Limits, StatementNesting) {
  auto nested = [](size_t depth) { return kernelWith(repeated("if (1) ", depth) + "*o = 1;"); };
  EXPECT_TRUE(accepted(compileSource(nested(limits::scopes / 2 - 2))));
  EXPECT_TRUE(refused(compileSource(nested(limits::scopes / 2 + 1)), "statements nest deeper"));
  EXPECT_TRUE(accepted(compileSource(kernelWith(repeated("if (0); else ", limits::scopes) + ";"))));
}

TEST(Limits, SizesOfValues) {
  auto returning = [](const std::string &type) {
    CompileRequest request;
    request.options.target = Target::OpenCL;
    request.sources = {{"k.ll", "target triple = \"spir\" define " + type + " @f(ptr %p) {" +
                                    "%v = load " + type + ", ptr %p ret " + type + " %v }"}};
    return compile(request);
  };
  auto vectorOf = [](uint64_t lanes) { return "<" + to_string(lanes) + " x i32>"; };
  auto arrayOf = [](uint64_t length) { return "[" + to_string(length) + " x i32]"; };
  EXPECT_TRUE(accepted(returning("i" + to_string(limits::integerBits))));
  EXPECT_TRUE(refused(returning("i" + to_string(limits::integerBits + 1)), "an integer has more"));
  EXPECT_TRUE(accepted(returning(vectorOf(limits::vectorLanes))));
  EXPECT_TRUE(refused(returning(vectorOf(limits::vectorLanes + 1)), "a vector has more"));
  EXPECT_TRUE(accepted(returning(arrayOf(limits::instructions))));
  EXPECT_TRUE(refused(returning(arrayOf(limits::instructions + 1)), "a value has more"));
}

TEST(Limits, OtherNesting) {
  auto negated = [](size_t depth) { return kernelWith("*o = " + repeated("~", depth) + "o[1];"); };
  EXPECT_TRUE(accepted(compileSource(negated(10'000))));
  EXPECT_TRUE(refused(compileSource(negated(1'000'000)), "error: the program nests too deeply"));
}

TEST(Limits, GrowthFromInlining) {
  EXPECT_TRUE(accepted(compileSource(doublingCalls(12))));
  EXPECT_TRUE(refused(compileSource(doublingCalls(21)), "inlining grows the program past"));
}

TEST(Limits, GrowthFromCopiesForPointerArguments) {
  EXPECT_TRUE(accepted(compileSource(doublingObjects(8))));
  EXPECT_TRUE(refused(compileSource(doublingObjects(30)), "copying functions"));
}

TEST(Limits, UnrollingPastTheLimitIsLeftOut) {
  auto unrolled = [](const std::string &count) {
    return compileSource(kernelWith("int a[4] = {0};\n#pragma unroll " + count +
                                    "\nfor (int i = 0; i < " + count +
                                    "; ++i) a[i & 3] += o[i];\n*o = a[1];"),
                         "-S");
  };
  EXPECT_EQ(unrolled("64").output.find("OpLoopMerge"), std::string::npos);
  EXPECT_NE(unrolled("100000000").output.find("OpLoopMerge"), std::string::npos);
}

TEST(Limits, LocksThatAllLeadToOneReleaseStaySmall) {
  auto sizeWith = [](int count) {
    const CompileResult result = compileSource(
        kernelWith(repeated("if (atomic_inc(o + 1)) while (atomic_xchg(o, 1)) {}", count) +
                   "atomic_xchg(o, 0);"));
    EXPECT_TRUE(accepted(result));
    return result.output.size();
  };
  EXPECT_LT(sizeWith(400), 5 * sizeWith(100));
}

TEST(Limits, PrivateMemory) {
  EXPECT_TRUE(accepted(compileSource(arrayOf("private", limits::privateMemory))));
  EXPECT_TRUE(refused(compileSource(arrayOf("private", limits::privateMemory + 1)), "k.cl:2:"));
}

TEST(Limits, LocalMemory) {
  EXPECT_TRUE(accepted(compileSource(arrayOf("local", limits::localMemory))));
  EXPECT_TRUE(
      refused(compileSource(arrayOf("local", limits::localMemory + 1)), "local variables take"));
}

TEST(Limits, ProgramScopeData) {
  auto withVariable = [](uint64_t bytes) {
    return compileSource("global char a[" + to_string(bytes) + "];" + kernelWith("*o = a[o[1]]++;"),
                         "-cl-std=CL2.0");
  };
  EXPECT_TRUE(accepted(withVariable(limits::moduleData)));
  EXPECT_TRUE(refused(withVariable(limits::moduleData + 1), "program-scope variables take"));
}

TEST(Limits, ArgumentSize) {
  auto withArgument = [](uint64_t bytes) {
    return compileSource("struct S { char a[" + to_string(bytes) +
                         "]; }; kernel void k(struct S s, global int *o) { *o = s.a[9]; }");
  };
  EXPECT_TRUE(accepted(withArgument(limits::argumentBytes)));
  EXPECT_TRUE(refused(withArgument(limits::argumentBytes + 1), "arguments of kernel 'k' take"));
}

TEST(Limits, ManyArgumentsOnOneLine) {
  std::string arguments = "int a";
  for (uint64_t index = 0; index < limits::argumentBytes / 4; ++index)
    arguments += ", int a" + to_string(index);
  EXPECT_TRUE(refused(compileSource("kernel void k(" + arguments + ") {}"),
                      "k.cl:1: error: the arguments of kernel 'k' take"));
}

TEST(Limits, Time) {
  auto instantiated = [](const std::string &depth) {
    return compileSource(
        "template <int N, class T> constexpr int v = v<N - 1, T *> | v<N - 1, T[1]>;"
        "template <class T> constexpr int v<0, T> = 1;\n" +
            kernelWith("*o = v<" + depth + ", int>;"),
        "-cl-std=CLC++");
  };
  setenv("CLAST_TIME_LIMIT", "1", 1);
  EXPECT_TRUE(accepted(instantiated("4")));
  EXPECT_TRUE(refused(instantiated("60"), "error: the compile takes more than the limit"));
  unsetenv("CLAST_TIME_LIMIT");
}

TEST(Limits, Memory) {
  if (__has_feature(address_sanitizer))
    GTEST_SKIP() << "ASan's shadow memory leaves no room for a cap";
  auto filled = [](const std::string &last) {
    return compileSource("constant int t[] = {[0 ... " + last + "] = 1};" +
                         kernelWith("*o = t[o[1]];"));
  };
  EXPECT_TRUE(accepted(filled("100000")));
  EXPECT_TRUE(refused(filled("400000000"), "MB of memory"));
}

} // namespace
} // namespace clast::test
