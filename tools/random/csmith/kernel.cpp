#include "csmith/kernel.h"

namespace clast::random::csmith {
namespace {

constexpr const char *hostPrelude = R"(#include <limits.h>
#include <stdint.h>
int printf(const char *, ...);
void exit(int);

// Counting trips, unlike a time limit, leaves out the same programs on every machine.
static long trips;
static int countTrip(void) {
  if (++trips > 1000000) {
    printf("endless");
    exit(0);
  }
  return 1;
}
#define for(...) for (__VA_ARGS__) if (countTrip())
#define goto if (countTrip()) goto
#define platform_main_end(...) printf("%lu", checksum)
)";

constexpr const char *kernelPrelude = R"(typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;
#define INT8_MIN CHAR_MIN
#define INT8_MAX CHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define main runProgram
#define platform_main_end(...)
)";

/// Stands in for csmith.h, whose checksum needs printf and a table.
constexpr const char *commonPrelude = R"(
static uint64_t checksum;
static void addToChecksum(uint64_t value) {
  checksum = (checksum ^ checksum >> 29) * 0x100000001b3UL + value;
}
#define transparent_crc(value, ...) addToChecksum(value)
#define crc32_gentab()
#define platform_main_begin()

// For safe_math.h. No program calls its functions on floats, but a device may lack their types.
#define STATIC static inline
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#define double float
)";

std::string replaced(std::string_view text, std::string_view from, const std::string &to) {
  std::string result;
  for (size_t at; (at = text.find(from)) != std::string::npos; text.remove_prefix(at + from.size()))
    result.append(text.substr(0, at)).append(to);
  return result.append(text);
}

std::string withRuntime(const std::string &program, const std::string &safeMath) {
  return replaced(program, "#include \"csmith.h\"", commonPrelude + safeMath);
}

} // namespace

std::string hostSource(const std::string &program, const std::string &safeMath) {
  return hostPrelude + withRuntime(program, safeMath);
}

TestCase testCaseOf(const std::string &program, const std::string &safeMath, uint64_t checksum) {
  // In OpenCL C, long has 64 bits and long long is reserved.
  std::string text =
      replaced(replaced(withRuntime(program, safeMath), "LL", "L"), "long long", "long");
  // A private and a global address can be compared only if one of them is made generic.
  for (std::string before : {" == ", " != ", " , "})
    text = replaced(text, before + "&", before + "(void *)&");
  text = kernelPrelude + text + "\nkernel void " + kernelName +
         "(global ulong *result) {\n  runProgram();\n  *result = checksum;\n}\n";

  Argument result = {Argument::Kind::Buffer};
  Expectation expected(1);
  for (unsigned shift = 0; shift < 64; shift += 8) {
    result.bytes.push_back(~checksum >> shift);
    expected[0].push_back(checksum >> shift & 0xff);
  }
  return {text, "-w -cl-std=CL3.0", {{result}, {{kernelName, {0}}}}, expected};
}

} // namespace clast::random::csmith
