#pragma once

#include "apps/opencl/newer_api.h"
#include "runtime/outcome.h"

#include <CL/cl_icd.h>

#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace clast::opencl {

struct ApiError {
  cl_int code = CL_SUCCESS;
  /// What the code cannot say; may be empty.
  std::string message;
};

ApiError toApiError(const runtime::Failure &failure);

/// A value or an OpenCL error code. The runtime's failures turn into codes.
template <class T> class [[nodiscard]] Checked : public Result<T, ApiError> {
public:
  using Result<T, ApiError>::Result;
  Checked(const runtime::Failure &failure) : Result<T, ApiError>(toApiError(failure)) {}
};

using Status = Checked<void>;

/// The answer to a clGet*Info query.
struct Info {
  template <class T> static Info of(std::type_identity_t<T> value) {
    return {{reinterpret_cast<const char *>(&value), sizeof(T)}}; // NOLINT(bugprone-sizeof-*)
  }
  template <std::ranges::contiguous_range Range> static Info array(const Range &values) {
    const auto *first = std::data(values);
    return {{reinterpret_cast<const char *>(first),
             reinterpret_cast<const char *>(first + std::size(values))}};
  }
  static Info text(std::string_view text) { return {std::string(text) + '\0'}; }

  /// Hands the answer over, through the last three parameters of every query.
  Status deliver(size_t capacity, void *destination, size_t *size) const;

  std::string bytes;
};

} // namespace clast::opencl

/// Returns the error code unless the condition holds.
#define CLAST_REQUIRE(condition, code)                                                             \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return ::clast::opencl::ApiError{code};                                                      \
  } while (false)
