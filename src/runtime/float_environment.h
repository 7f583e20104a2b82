#pragma once

#include <cfenv>

namespace clast::runtime {

/// Sets aside the application's rounding and flushing modes. A software device's threads would
/// inherit them for every kernel, and the probes would cache what they found under them.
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
