#pragma once

#include "clast/options.h"
#include "options/option_table.h"

#include <optional>

namespace clast::target {

/// The options that fill in an `Options`. A command adds its own to the same table.
class CompilerOptions {
public:
  CompilerOptions(OptionTable &table, Options defaults);
  CompilerOptions(const CompilerOptions &) = delete;
  CompilerOptions &operator=(const CompilerOptions &) = delete;

  /// After parsing: settles what the options imply for each other, and refuses contradictions.
  Result<Options> finish() const;

private:
  void addLanguage(OptionTable &table);
  void addOutput(OptionTable &table);
  void addMath(OptionTable &table);
  void addInterface(OptionTable &table);
  void addDevice(OptionTable &table);
  void addReports(OptionTable &table);
  Result<void> settleTarget(Options &settled) const;
  Result<void> settleInterface(Options &settled) const;

  Options options;
  // What was asked for outright, as opposed to being a default.
  std::optional<Target> target;
  std::optional<bool> clusterPodArguments;
  std::optional<bool> physicalStorageBuffers;
  bool podUniformBuffer = false;
  bool podPushConstant = false;
  bool podStorageBuffer = false;
  uint32_t version = 0;
  uint32_t maxVersion = 0;
};

/// A handler that stores a SPIR-V version, written as 1.0 to 1.6.
OptionTable::Handler spirvVersionHandler(uint32_t &version);

/// Adds `--spirv-ext` and `--spec-const`, which the `llvm-spirv` command shares.
void addTranslatorOptions(OptionTable &table, SpirvOptions &spirv);

} // namespace clast::target
