#include "clast/llvm.h"
#include "support/driver.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

namespace clast::test {
namespace {

std::unique_ptr<llvm::Module> parse(const std::string &triple, llvm::LLVMContext &context) {
  llvm::SMDiagnostic error;
  return llvm::parseAssemblyString("target triple = \"" + triple + R"("
    define spir_kernel void @rotate(ptr addrspace(1) %data) {
      %old = load i32, ptr addrspace(1) %data
      %new = call i32 @llvm.fshl.i32(i32 %old, i32 %old, i32 8)
      store i32 %new, ptr addrspace(1) %data
      ret void
    })",
                                   error, context);
}

TEST(LlvmHeader, TranslatesInBothDirections) {
  llvm::LLVMContext context;
  CompileResult written = writeSpirv(*parse("spir64", context));
  ASSERT_TRUE(written.succeeded) << formatDiagnostics(written.diagnostics);
  std::vector<uint32_t> data = {0x12345678};
  Program::fromIl(written.output).run("rotate", {{1}}, data);
  EXPECT_EQ(data[0], 0x34567812U);

  auto read = readSpirv(written.output, context);
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ((*read)->getFunction("rotate")->getCallingConv(), llvm::CallingConv::SPIR_KERNEL);
  EXPECT_NE((*read)->getFunction("llvm.fshl.i32"), nullptr);
}

TEST(LlvmHeader, TheDriverAlsoTakesPointersOf32Bits) {
  llvm::LLVMContext context;
  std::vector<uint32_t> data = {0x12345678};
  Program::fromIl(writeSpirv(*parse("spir", context)).output).run("rotate", {{1}}, data);
  EXPECT_EQ(data[0], 0x34567812U);
}

TEST(LlvmHeader, ReportsErrors) {
  llvm::LLVMContext context;
  CompileResult written = writeSpirv(*parse("nvptx64", context));
  EXPECT_FALSE(written.succeeded);
  EXPECT_NE(formatDiagnostics(written.diagnostics).find("nvptx64"), std::string::npos);
  auto read = readSpirv("text", context);
  ASSERT_FALSE(read);
  EXPECT_NE(read.error().message.find("magic number"), std::string::npos);
}

} // namespace
} // namespace clast::test
