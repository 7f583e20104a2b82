#include "fuzzer.h"

#include "apps/opencl/program_binary.h"
#include "runtime/disk_cache.h"

void clast::fuzz::tryInput(std::string_view bytes) {
  using namespace opencl;
  // A fuzzer cannot guess a digest, so the input is also tried behind the right one.
  std::string sealed =
      std::string("CLASTBIN").append(runtime::bytesOf(runtime::digestOf(bytes))).append(bytes);
  for (std::string_view binary : {bytes, std::string_view(sealed)}) {
    if (Result<ProgramBinary> program = decodeBinary(binary, "gpu")) {
      Result<ProgramBinary> again = decodeBinary(encodeBinary(*program, "gpu"), "gpu");
      require(again && again->type == program->type && again->code == program->code);
      require(!decodeBinary(binary, "other"));
    }
  }
}
