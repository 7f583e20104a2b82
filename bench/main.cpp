#include "benchmarks.h"
#include "host_costs.h"
#include "report.h"

#include "clast/options.h"
#include "options/help.h"
#include "support/os/files.h"
#include "support/text.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <iostream>

namespace {

using namespace bench;

constexpr std::string_view usage =
    R"(Times the same kernels on two OpenCL drivers, and checks their results.

Usage: clast-bench [OPTION...] [BENCHMARK...]
)";

/// The name under which all host costs are asked for.
constexpr std::string_view hostCostsName = "host_costs";

struct Request {
  Settings settings;
  std::vector<std::string> drivers;
  std::vector<std::string> names;
  std::string chart;
  bool cached = false;
  bool help = false;
};

void addOptions(clast::target::OptionTable &table, Request &request) {
  table.group("Options");
  table.list("--driver", "NAME", "One or two platforms, by part of a name; by default Clast first",
             [&request](std::string_view name) {
               request.drivers.emplace_back(name);
               return clast::Result<void>();
             });
  table.flag("--quick", "Small problems, for a check on a CPU", request.settings.quick);
  table.number("--repeat", "Timed runs, of which the median counts", request.settings.repeats);
  table.text("--options", "TEXT", "Options for clBuildProgram", request.settings.buildOptions);
  table.flag("--cached", "Let the drivers use their caches of built programs", request.cached);
  table.text("--svg", "FILE", "Write a chart of the ratios", request.chart);
  table.flag("--help", "Show this help", request.help);
}

/// Otherwise the time to a first result would depend on earlier runs.
void disableCaches() {
  for (const char *name : {"CLAST_CACHE", "POCL_KERNEL_CACHE", "__GL_SHADER_DISK_CACHE"})
    setenv(name, "0", 1);
  setenv("CUDA_CACHE_DISABLE", "1", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

std::vector<Driver> chooseDrivers(const std::vector<std::string> &asked) {
  std::vector<Driver> available = findDrivers();
  std::vector<Driver> chosen;
  auto take = [&](const std::string &part) {
    auto found = std::ranges::find_if(available, [&](const Driver &driver) {
      return strcasestr(driver.name.c_str(), part.c_str()) != nullptr;
    });
    if (found == available.end())
      return false;
    chosen.push_back(*found);
    available.erase(found);
    return true;
  };
  for (const std::string &part : asked)
    if (!take(part))
      throw Failure("no OpenCL platform with a device is named like " + clast::inQuotes(part));
  if (asked.empty()) {
    take("Clast");
    while (chosen.size() < 2 && take(""))
      continue;
  }
  if (chosen.empty() || chosen.size() > 2)
    throw Failure("expected one or two OpenCL platforms; OCL_ICD_VENDORS says where they are");
  for (Driver &driver : chosen)
    driver.open();
  return chosen;
}

std::vector<Benchmark> chooseBenchmarks(const std::vector<std::string> &names) {
  std::vector<Benchmark> chosen;
  for (const std::string &name : names) {
    if (name == hostCostsName)
      continue;
    const auto *found = std::ranges::find(benchmarks, name, &Benchmark::name);
    if (found == benchmarks.end())
      throw Failure("unknown benchmark " + clast::inQuotes(name) + "; --help lists them");
    chosen.push_back(*found);
  }
  return names.empty() ? std::vector(benchmarks.begin(), benchmarks.end()) : chosen;
}

/// Returns whether every result was right.
bool runKernels(const Request &request, std::span<const Benchmark> chosen,
                std::span<const Driver> drivers) {
  std::cout << formatHeading(drivers.size());
  std::vector<Row> rows;
  std::string failures;
  for (const Benchmark &benchmark : chosen) {
    Row &row = rows.emplace_back(Row{benchmark.name});
    for (const Driver &driver : drivers) {
      std::optional<Times> &times = row.times.emplace_back();
      if (benchmark.isSupported && !(driver.*benchmark.isSupported)())
        continue;
      try {
        Trial trial(driver, request.settings);
        benchmark.run(trial);
        times = trial.times();
      } catch (const Failure &failure) {
        failures += row.name + " failed on " + driver.name + ": " + failure.what() + '\n';
      }
    }
    std::cout << formatRow(row) << std::flush;
  }
  rows.push_back(meanOf(rows));
  std::cout << formatRow(rows.back()) << std::flush;
  std::cerr << failures;
  if (!request.chart.empty())
    if (auto written = clast::writeFiles({{{request.chart, formatChart(rows, drivers)}}}); !written)
      throw Failure(written.error().message);
  return failures.empty();
}

bool runHostCosts(const Settings &settings, std::span<const Driver> drivers) {
  std::cout << formatHostHeading(drivers.size());
  std::string failures;
  for (const HostCost &cost : hostCosts()) {
    std::vector<std::optional<double>> times(drivers.size());
    for (size_t i = 0; i < drivers.size(); ++i) {
      try {
        times[i] = measureHostCost(cost, drivers[i], settings);
      } catch (const Failure &failure) {
        failures += clast::inQuotes(cost.name) + " failed on " + drivers[i].name + ": " +
                    failure.what() + '\n';
      }
    }
    std::cout << formatHostRow(cost.name, times) << std::flush;
  }
  std::cerr << failures;
  return failures.empty();
}

bool runAll(const Request &request) {
  std::vector<Benchmark> chosen = chooseBenchmarks(request.names);
  std::vector<Driver> drivers = chooseDrivers(request.drivers);
  if (!request.chart.empty() && (drivers.size() != 2 || chosen.empty()))
    throw Failure("a chart needs two drivers and a kernel");
  std::cout << formatDrivers(drivers);
  bool allRight = chosen.empty() || runKernels(request, chosen, drivers);
  if (request.names.empty() || std::ranges::count(request.names, hostCostsName) != 0)
    allRight &= runHostCosts(request.settings, drivers);
  return allRight;
}

} // namespace

int main(int argc, char **argv) {
  Request request;
  clast::target::OptionTable table;
  addOptions(table, request);
  try {
    auto names = table.parse(std::vector<std::string>(argv + 1, argv + argc));
    if (!names)
      throw Failure(names.error().message);
    request.names = *names;
    if (request.help) {
      std::cout << usage << formatHelp(table) << "\nBenchmarks:\n";
      for (const Benchmark &benchmark : benchmarks)
        std::cout << "  " << benchmark.name << '\n';
      std::cout << "  " << hostCostsName << '\n';
      return EXIT_SUCCESS;
    }
    if (!request.cached)
      disableCaches();
    return runAll(request) ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const Failure &failure) {
    std::cerr << "clast-bench: error: " << failure.what() << '\n';
    return EXIT_FAILURE;
  }
}
