#include "report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace bench {
namespace {

constexpr int nameWidth = 14;
constexpr int hostNameWidth = 28;
constexpr int cellWidth = 10;
constexpr std::array columns = {&Times::kernel, &Times::firstResult};

std::string fixed(std::optional<double> value, int decimals) {
  if (!value)
    return "-";
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << *value;
  return text.str();
}

std::string formatLine(const std::string &name, const std::vector<std::string> &cells,
                       int width = nameWidth) {
  std::ostringstream line;
  line << "| " << std::left << std::setw(width) << name << " |" << std::right;
  for (const std::string &cell : cells)
    line << ' ' << std::setw(cellWidth) << cell << " |";
  return line.str() + '\n';
}

std::string formatColumnNames(const std::string &first, const std::vector<std::string> &others,
                              int width) {
  return formatLine(first, others, width) +
         formatLine(std::string(width, '-'),
                    std::vector(others.size(), std::string(cellWidth - 1, '-') + ':'), width);
}

std::string escapeXml(const std::string &text) {
  std::string escaped;
  for (char letter : text)
    escaped += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : std::string(1, letter);
  return escaped;
}

} // namespace

std::optional<double> Row::ratio(double Times::*which) const {
  if (times.size() != 2 || !times[0] || !times[1])
    return std::nullopt;
  return (*times[0]).*which / (*times[1]).*which;
}

std::string formatDrivers(std::span<const Driver> drivers) {
  std::string text;
  for (size_t i = 0; i < drivers.size(); ++i)
    text += std::string(1, "AB"[i]) + ": " + drivers[i].name + ", " + drivers[i].deviceName + '\n';
  return text;
}

std::string formatHeading(size_t driverCount) {
  std::vector<std::string> cells = {"kernel A", "first A"};
  if (driverCount == 2)
    cells = {"kernel A", "kernel B", "A / B", "first A", "first B", "A / B"};
  return "\nMilliseconds on the device, then from source to first result.\n\n" +
         formatColumnNames("benchmark", cells, nameWidth);
}

std::string formatHostHeading(size_t driverCount) {
  std::vector<std::string> cells = {"A"};
  if (driverCount == 2)
    cells = {"A", "B", "A / B"};
  return "\nMicroseconds on the host.\n\n" + formatColumnNames("step", cells, hostNameWidth);
}

std::string formatHostRow(const std::string &name, std::span<const std::optional<double>> times) {
  std::vector<std::string> cells;
  for (const std::optional<double> &time : times)
    cells.push_back(fixed(time, 1));
  if (times.size() == 2)
    cells.push_back(times[0] && times[1] ? fixed(*times[0] / *times[1], 2) : "-");
  return formatLine(name, cells, hostNameWidth);
}

std::string formatRow(const Row &row) {
  std::vector<std::string> cells;
  for (double Times::*column : columns) {
    for (const std::optional<Times> &times : row.times)
      cells.push_back(times ? fixed((*times).*column, column == &Times::kernel ? 3 : 0) : "-");
    if (row.times.size() == 2)
      cells.push_back(fixed(row.ratio(column), 2));
  }
  return formatLine(row.name, cells);
}

Row meanOf(std::span<const Row> rows) {
  std::vector<const Row *> complete;
  for (const Row &row : rows)
    if (std::ranges::all_of(row.times, &std::optional<Times>::has_value))
      complete.push_back(&row);
  Row mean{"geometric mean"};
  mean.times.resize(rows.front().times.size());
  for (size_t driver = 0; driver < mean.times.size() && !complete.empty(); ++driver) {
    Times &product = mean.times[driver].emplace(Times{1, 1});
    for (const Row *row : complete)
      for (double Times::*column : columns)
        product.*column *= std::pow((*row->times[driver]).*column, 1.0 / complete.size());
  }
  return mean;
}

std::string formatChart(std::span<const Row> rows, std::span<const Driver> drivers) {
  constexpr int left = 130, top = 56, barSpace = 520, rowHeight = 22, width = 720;
  double longest = 1.25;
  for (const Row &row : rows)
    longest = std::max(longest, row.ratio(&Times::kernel).value_or(0));
  int height = top + rowHeight * static_cast<int>(rows.size()) + 10;
  std::ostringstream svg;
  auto label = [&svg](double x, int y, const char *anchor, const std::string &text) {
    svg << "<text x='" << x << "' y='" << y << "' text-anchor='" << anchor << "'>"
        << escapeXml(text) << "</text>\n";
  };
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
      << "' font-family='sans-serif' font-size='13'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n";
  label(10, 20, "start",
        "Kernel time of " + drivers[0].name + " over that of " + drivers[1].name +
            "; shorter is faster");
  label(10, 38, "start", drivers[0].deviceName);
  int y = top;
  for (const Row &row : rows) {
    std::optional<double> ratio = row.ratio(&Times::kernel);
    double length = ratio.value_or(0) / longest * barSpace;
    label(left - 8, y + 13, "end", row.name);
    svg << "<rect x='" << left << "' y='" << y << "' width='" << length << "' height='17' fill='"
        << (ratio > 1 ? "#d9822b" : "#2b7bb9") << "'/>\n";
    label(left + barSpace + 50, y + 13, "end", fixed(ratio, 2));
    y += rowHeight;
  }
  svg << "<path d='M" << left + barSpace / longest << ' ' << top - 6 << " V" << y
      << "' stroke='black' stroke-dasharray='4 3'/>\n</svg>\n";
  return svg.str();
}

} // namespace bench
