#pragma once

#include "trial.h"

#include <optional>
#include <span>

namespace bench {

struct Row {
  std::string name;
  /// For each driver; nothing if it failed or lacks a feature.
  std::vector<std::optional<Times>> times;

  /// The first driver's time over the second's.
  std::optional<double> ratio(double Times::*which) const;
};

/// Says which driver is A and which is B.
std::string formatDrivers(std::span<const Driver> drivers);

/// The parts of a Markdown table.
std::string formatHeading(size_t driverCount);
std::string formatRow(const Row &row);

/// The same for the table of host costs, whose rows have microseconds for each driver.
std::string formatHostHeading(size_t driverCount);
std::string formatHostRow(const std::string &name, std::span<const std::optional<double>> times);

/// The geometric means, over the rows that every driver completed.
Row meanOf(std::span<const Row> rows);

/// An SVG bar chart of the ratios of two drivers' kernel times.
std::string formatChart(std::span<const Row> rows, std::span<const Driver> drivers);

} // namespace bench
