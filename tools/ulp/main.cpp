#include "device.h"
#include "functions.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace ulp {
namespace {

constexpr const char *usage = R"(usage: clast-ulp [OPTION...] [FUNCTION...]

Measures the worst error of OpenCL C's math functions on any OpenCL driver, against the host's long
double, and prints a Markdown table. Exits with 1 if a function is outside OpenCL's bound.

  --device=TEXT   the first device with TEXT in its own or its platform's name
  --type=TYPE     only half, float or double
  --samples=N     random samples for each function, beside the edge values (default 262144)
  --seed=N        default 1
  --options=TEXT  for clBuildProgram
)";

struct Settings {
  std::string device;
  std::string type;
  std::string options;
  size_t samples = 1 << 18;
  uint64_t seed = 1;
  std::vector<std::string> functions;
};

Settings parse(std::span<char *> arguments) {
  Settings settings;
  for (const std::string argument : arguments) {
    const std::string value = argument.substr(argument.find('=') + 1);
    const bool isNumber = !value.empty() && value.find_first_not_of("0123456789") == value.npos;
    const auto names = [](const auto &table, const std::string &name) {
      return std::ranges::any_of(table, [&](const auto &row) { return row.name == name; });
    };
    if (argument.starts_with("--device="))
      settings.device = value;
    else if (argument.starts_with("--type=") && names(formats, value))
      settings.type = value;
    else if (argument.starts_with("--options="))
      settings.options = value;
    else if (argument.starts_with("--samples=") && isNumber)
      settings.samples = std::stoull(value);
    else if (argument.starts_with("--seed=") && isNumber)
      settings.seed = std::stoull(value);
    else if (names(functions(), argument))
      settings.functions.push_back(argument);
    else
      throw std::runtime_error("unknown option or function '" + argument + "'; see --help");
  }
  return settings;
}

/// All that is measured in one format.
class Column {
public:
  Column(const Device &device, const Format &format, const Settings &settings)
      : format(format), device(device),
        samples(makeSamples(format, settings.samples, settings.seed)),
        roundsCorrectly(format.bytes == 4 &&
                        settings.options.find("-cl-fp32-correctly-rounded") != std::string::npos),
        flushes(device.evaluate(format, "x * y", {{format.decode(2), 0.5}})[0] == 0 ||
                (format.bytes == 4 &&
                 settings.options.find("-cl-denorms-are-zero") != std::string::npos)) {}

  /// Prints the table's cell, and gives whether the function is within its bound.
  bool measure(const Function &function) const {
    const std::string name = function.name;
    const bool mustRound = roundsCorrectly && (name == "x / y" || name == "sqrt");
    const double bound = mustRound ? 0 : function.bounds[&format - formats];
    const std::vector<Real> results = device.evaluate(format, function.expression, samples);
    double worst = 0;
    size_t worstIndex = 0;
    for (size_t index = 0; index < samples.size(); ++index)
      if (const double found = error(function, bound, samples[index], results[index]);
          found > worst)
        std::tie(worst, worstIndex) = std::pair(found, index);

    std::printf(" %.3g (%g)%s |", worst, bound, worst > bound ? " **fails**" : "");
    if (const Sample &at = samples[worstIndex]; worst > bound)
      std::fprintf(stderr, "%s %s with x=%a y=%a z=%a n=%d gives %a, not %a\n", format.name,
                   function.expression, double(at.x), double(at.y), double(at.z), at.n,
                   double(results[worstIndex]), double(function.reference(at, format)));
    return worst <= bound;
  }

  void printHeading() const { std::printf(" %s%s |", format.name, flushes ? ", flushed" : ""); }

private:
  double errorAt(const Function &function, double bound, const Sample &sample, Real result) const {
    const Real exact = function.reference(sample, format);
    if (flushes && result == 0 && format.isTiny(exact))
      return 0;
    if (result == 0 && exact == 0 && std::signbit(result) != std::signbit(exact))
      return function.anyZero ? 0 : INFINITY;
    return format.error(result, bound == 0 ? format.round(exact) : exact);
  }

  /// To a device that flushes, each denormal operand is itself or either zero. Those like
  /// fmax, which may choose either zero, may pass it on as it is.
  double error(const Function &function, double bound, const Sample &sample, Real result) const {
    const auto readings = [&](Real value) {
      return format.isTiny(value) ? std::vector<Real>{value, 0.0L, -0.0L} : std::vector{value};
    };
    double least = errorAt(function, bound, sample, result);
    if (flushes && least > 0 &&
        (format.isTiny(sample.x) || format.isTiny(sample.y) || format.isTiny(sample.z)))
      for (const Real x : readings(sample.x))
        for (const Real y : readings(sample.y))
          for (const Real z : readings(sample.z))
            for (const Real found : function.anyZero ? readings(result) : std::vector{result})
              least = std::min(least, errorAt(function, bound, {x, y, z, sample.n}, found));
    return least;
  }

  const Format &format;
  const Device &device;
  std::vector<Sample> samples;
  bool roundsCorrectly;
  bool flushes;
};

int run(const Settings &settings) {
  const Device device(settings.device, settings.options);
  std::vector<Column> columns;
  for (const Format &format : formats)
    if (device.supports(format) && (settings.type.empty() || settings.type == format.name))
      columns.emplace_back(device, format, settings);
  if (columns.empty())
    throw std::runtime_error(device.name() + " has no " + settings.type);

  std::printf("Worst error in ulps, and OpenCL's bound, on %s:\n\n| Function |",
              device.name().c_str());
  std::string rule = "| --- |";
  for (const Column &column : columns) {
    column.printHeading();
    rule += " --- |";
  }
  std::printf("\n%s\n", rule.c_str());

  size_t failures = 0;
  for (const Function &function : functions()) {
    if (!settings.functions.empty() && !std::ranges::count(settings.functions, function.name))
      continue;
    std::printf("| %s |", function.name);
    for (const Column &column : columns)
      failures += !column.measure(function);
    std::printf("\n");
    std::fflush(stdout);
  }
  std::printf("\nOutside the bound: %zu\n", failures);
  return failures == 0 ? 0 : 1;
}

} // namespace
} // namespace ulp

int main(int argc, char **argv) {
  if (argc == 2 && std::string(argv[1]) == "--help")
    return std::fputs(ulp::usage, stdout) < 0;
  try {
    return ulp::run(ulp::parse({argv + 1, argv + argc}));
  } catch (const std::exception &error) {
    std::fprintf(stderr, "clast-ulp: %s\n", error.what());
    return 2;
  }
}
