#pragma once

#include <cfenv>

namespace clast::runtime {

/// Sets aside the application's rounding, flushing and trapping modes. A software device's threads
/// would inherit them for every kernel, a driver would fold constants under them, and the cache
/// would keep the results.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved); }

private:
  std::fenv_t saved{};
};

} // namespace clast::runtime
