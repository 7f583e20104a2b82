#include "fuzzer.h"

#include "apps/cli/data/npy.h"

void clast::fuzz::tryInput(std::string_view bytes) {
  using namespace cli;
  Result<Array> array = decodeNpy(bytes);
  if (!array)
    return;
  Result<Array> again = decodeNpy(encodeNpy(*array));
  require(again && again->type == array->type && again->shape == array->shape &&
          again->bytes == array->bytes);
  for (ScalarType type : {ScalarType{ScalarType::Signed, 2}, {ScalarType::Float, 2}})
    if (Result<Array> converted = convert(*array, type))
      require(converted->count() == array->count());
}
