// Runs LLVM's operations on edge values, and compares the results with those of APInt and APFloat.

#include "operations.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace clast::test {
namespace {

using std::to_string;

/// Every value has this many bytes in memory.
constexpr unsigned slotBytes = 32;

struct Shape {
  unsigned bits;
  unsigned lanes = 1;
  bool isFloat = false;
};

void PrintTo(const Shape &shape, std::ostream *out) {
  *out << (shape.isFloat ? 'f' : 'i') << shape.bits << 'x' << shape.lanes;
}

std::string substituteTypes(std::string code, Shape shape) {
  auto inLanes = [&](const std::string &lane) {
    return shape.lanes == 1 ? lane : "<" + to_string(shape.lanes) + " x " + lane + ">";
  };
  std::string lane = "i" + to_string(shape.bits);
  const std::pair<std::string, std::string> names[] = {
      {"$T", inLanes(lane)},      {"$E", lane},
      {"$B", inLanes("i1")},      {"$i7", inLanes("i7")},
      {"$f16", inLanes("half")},  {"$f32", inLanes("float")},
      {"$f64", inLanes("double")}};
  for (const auto &[name, type] : names)
    for (size_t at = 0; (at = code.find(name, at)) != std::string::npos;)
      code.replace(at, name.size(), type);
  // Only vectors can be written as splats.
  for (size_t at = 0; shape.lanes == 1 && (at = code.find("splat (", at)) != std::string::npos;) {
    code.erase(code.find(')', at), 1);
    code.erase(at, code.find(' ', at + 7) + 1 - at);
  }
  return code;
}

/// Slot n of each operand and of each operation's results is lane n of one long vector.
std::string moduleFor(const Operations &operations, Shape shape, size_t count) {
  std::string slot = "[" + to_string(slotBytes) + " x i8]";
  std::string load;
  std::string store;
  for (unsigned lane = 0; lane < shape.lanes; ++lane) {
    std::string n = to_string(lane);
    std::string address =
        "%p" + n + " = getelementptr " + slot + ", ptr addrspace(1) %p, i64 " + n + "\n";
    std::string before = lane == 0 ? "poison" : "%v" + to_string(lane - 1);
    load += address + (shape.lanes == 1 ? "%v" : "%e") + n + " = load $E, ptr addrspace(1) %p" + n +
            ", align 8\n";
    store += address;
    if (shape.lanes > 1) {
      load += "%v" + n + " = insertelement $T " + before + ", $E %e" + n + ", i32 " + n + "\n";
      store += "%v" + n + " = extractelement $T %v, i32 " + n + "\n";
    }
    store +=
        "store $E %v" + (shape.lanes == 1 ? "" : n) + ", ptr addrspace(1) %p" + n + ", align 8\n";
  }
  std::string code = "target triple = \"spir64\"\ndeclare spir_func i64 @_Z13get_global_idj(i32)\n"
                     "define internal $T @load(ptr addrspace(1) %p) {\n" +
                     load + "ret $T %v" + to_string(shape.lanes - 1) +
                     "\n}\n"
                     "define internal void @store($T %v, ptr addrspace(1) %p) {\n" +
                     store + "ret void\n}\n";
  std::string body;
  auto addAddress = [&](const std::string &name, const std::string &buffer, size_t row) {
    body += "%i." + name + " = add i64 %first, " + to_string(row * count) + "\n%p." + name +
            " = getelementptr " + slot + ", ptr addrspace(1) " + buffer + ", i64 %i." + name + "\n";
  };
  for (size_t row = 0; row < 3; ++row) {
    std::string name(1, "abc"[row]);
    addAddress(name, "%in", row);
    body += "%" + name + " = call $T @load(ptr addrspace(1) %p." + name + ")\n";
  }
  for (size_t row = 0; row < operations.size(); ++row) {
    std::string name = "r" + to_string(row);
    code += "define internal $T @" + name + "($T %a, $T %b, $T %c) {\n" + operations[row].code +
            "\nret $T %r\n}\n";
    addAddress(name, "%out", row);
    body += "%" + name + " = call $T @" + name + "($T %a, $T %b, $T %c)\ncall void @store($T %" +
            name + ", ptr addrspace(1) %p." + name + ")\n";
  }
  code += "define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {\n"
          "%id = call spir_func i64 @_Z13get_global_idj(i32 0)\n%first = mul i64 %id, " +
          to_string(shape.lanes) + "\n" + body + "ret void\n}\n";
  return substituteTypes(code, shape);
}

std::vector<Operands> operandsFor(Shape shape) {
  std::vector<APInt> edges = shape.isFloat ? floatEdges(shape.bits) : integerEdges(shape.bits);
  std::vector<Operands> all;
  for (const APInt &a : edges)
    for (const APInt &b : edges)
      all.push_back({a, b, edges[all.size() * 7 / 5 % edges.size()]});
  while (all.size() % shape.lanes != 0)
    all.push_back(all[all.size() / 2]);
  return all;
}

void writeOperands(const std::string &path, const std::vector<Operands> &operands) {
  std::string header = "{'descr': '|u1', 'fortran_order': False, 'shape': (" +
                       to_string(3 * operands.size() * slotBytes) + ",), }\n";
  std::ofstream file(path, std::ios::binary);
  file << "\x93NUMPY\x01" << '\0' << static_cast<char>(header.size()) << '\0' << header;
  for (APInt Operands::*member : {&Operands::a, &Operands::b, &Operands::c})
    for (const Operands &each : operands)
      file.write(reinterpret_cast<const char *>((each.*member).zext(slotBytes * 8).getRawData()),
                 slotBytes);
}

class OperationsTest : public testing::TestWithParam<Shape> {
protected:
  void SetUp() override {
    ASSERT_TRUE(mkdtemp(folder.data()));
    std::ofstream(folder + "/k.ll") << moduleFor(operations, shape, operands.size());
    writeOperands(folder + "/in.npy", operands);
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  bool clast(const std::string &arguments) const {
    std::string command =
        "cd " + folder + " && " CLAST_COMMAND " " + arguments + " --validate >/dev/null";
    return std::system(command.c_str()) == 0; // NOLINT(bugprone-command-processor)
  }

  void runAndCompare(const std::string &input) const {
    size_t size = operations.size() * operands.size() * slotBytes;
    ASSERT_TRUE(clast("run " + input + " in:uchar=in.npy out:uchar=zeros:" + to_string(size) +
                      " --save=out=out.npy --global=" + to_string(operands.size() / shape.lanes)));
    std::ifstream file(folder + "/out.npy", std::ios::binary);
    file.seekg(-static_cast<std::streamoff>(size), std::ios::end);
    for (const Operation &operation : operations) {
      bool hasFailed = false;
      for (const Operands &x : operands) {
        uint64_t words[slotBytes / 8] = {};
        ASSERT_TRUE(file.read(reinterpret_cast<char *>(words), slotBytes));
        APInt actual(shape.bits, words);
        std::optional<APInt> expected = operation.reference(x);
        if (!expected || actual == *expected || std::exchange(hasFailed, true))
          continue;
        auto hex = [](const APInt &value) { return llvm::toString(value, 16, false, true); };
        ADD_FAILURE() << operation.code << "\nof " << hex(x.a) << ", " << hex(x.b) << ", "
                      << hex(x.c) << " is " << hex(actual) << ", not " << hex(*expected);
      }
    }
  }

  Shape shape = GetParam();
  Operations operations =
      shape.isFloat ? floatOperations(shape.bits) : integerOperations(shape.bits, shape.lanes);
  std::vector<Operands> operands = operandsFor(shape);
  std::string folder = testing::TempDir() + "clast-XXXXXX";
};

TEST_P(OperationsTest, ForVulkan) { runAndCompare("k.ll"); }

TEST_P(OperationsTest, ThroughKernelSpirv) {
  ASSERT_TRUE(clast("--target=opencl k.ll -o k.spv"));
  runAndCompare("k.spv");
}

constexpr Shape usualShapes[] = {{1},           {7},           {8},           {16},         {24},
                                 {32},          {33},          {48},          {64},         {128},
                                 {1, 8},        {8, 16},       {13, 2},       {32, 5},      {64, 3},
                                 {16, 1, true}, {32, 1, true}, {64, 1, true}, {32, 5, true}};

std::vector<Shape> everyWidth() {
  std::vector<Shape> shapes;
  for (unsigned bits = 1; bits <= 128; ++bits)
    shapes.push_back({bits});
  shapes.insert(shapes.end(), {{129}, {200}, {256}, {65, 2}});
  return shapes;
}

INSTANTIATE_TEST_SUITE_P(Usual, OperationsTest, testing::ValuesIn(usualShapes),
                         testing::PrintToStringParamName());
// This takes minutes: --gtest_also_run_disabled_tests
INSTANTIATE_TEST_SUITE_P(DISABLED_EveryWidth, OperationsTest, testing::ValuesIn(everyWidth()),
                         testing::PrintToStringParamName());

} // namespace
} // namespace clast::test
