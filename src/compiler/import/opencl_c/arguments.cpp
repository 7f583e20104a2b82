#include "compiler/import/opencl_c/arguments.h"

#include "clast/compiler.h"
#include "options/profile.h"

#include <algorithm>
#include <array>
#include <llvm/ADT/StringRef.h>

namespace clast::frontend {
namespace {

using Arguments = std::vector<std::string>;

void append(Arguments &arguments, std::initializer_list<std::string> more) {
  arguments.insert(arguments.end(), more);
}

void addLanguage(Arguments &arguments, Standard standard, const Options &options) {
  // To Clang, OpenCL C 3.1 is 3.0: all that it adds was an extension of that.
  constexpr std::array names = {"CL1.0", "CL1.1", "CL1.2",    "CL2.0",
                                "CL3.0", "CL3.0", "CLC++1.0", "CLC++2021"};
  append(arguments,
         {std::string("-cl-std=") + names[static_cast<size_t>(standard)], "-DCL_VERSION_3_1=310"});
  if (standard == Standard::CL3_1)
    append(arguments, {"-U__OPENCL_C_VERSION__", "-D__OPENCL_C_VERSION__=310"});
  if (standard >= Standard::Cpp1_0)
    append(arguments, {"-x", "clcpp", "-fno-rtti", "-fno-threadsafe-statics",
                       "-fc++-static-destructors=none"});
  else
    append(arguments, {"-x", "cl", "-fgnu89-inline"});
  if (options.language.singlePrecisionConstants)
    append(arguments, {"-cl-single-precision-constant"});
  if (options.interface.uniformWorkGroups)
    append(arguments, {"-cl-uniform-work-group-size"});
}

/// cl_khr_subgroups also promises independent progress, so its macro is defined only where no
/// feature macro stands for the same functions. Its pragma is always accepted.
void addSubgroups(Arguments &arguments, Standard standard) {
  append(arguments, {"-cl-ext=+cl_khr_subgroups", "-D__opencl_subgroup_builtins=1"});
  if (standard != Standard::CL2_0 && standard != Standard::Cpp1_0)
    append(arguments, {"-Ucl_khr_subgroups"});
}

void addFeatures(Arguments &arguments, Standard standard, const Options &options) {
  const std::vector<std::string> features = supportedFeatures(options);
  const target::Profile profile = target::profileOf(options);
  std::string enabled = "-cl-ext=-all,+cl_clang_storage_class_specifiers,+__cl_clang_bitfields,"
                        "+__cl_clang_non_portable_kernel_param_types";
  for (const std::string &feature : features) {
    enabled += ",+" + feature;
    // Clang defines only the macros of the features that it knows. It sees to OpenCL C's own.
    if (feature.starts_with("cl_"))
      append(arguments, {"-D" + feature + "=1"});
    // Before OpenCL C 3.0, no feature macro declares the functions that this extension extends.
    if (feature == "cl_khr_subgroup_extended_types")
      append(arguments, {"-D__opencl_subgroup_builtins=1"});
  }
  append(arguments, {enabled, "-D__OPENCL_VERSION__=300"});
  if (!profile.subgroupsProgressIndependently &&
      std::ranges::count(features, "__opencl_c_subgroups") != 0)
    addSubgroups(arguments, standard);
  if (options.device.images)
    append(arguments, {"-D__IMAGE_SUPPORT__=1"});
  else
    append(arguments, {"-U__IMAGE_SUPPORT__"});
  if (profile.flavour == target::Flavour::Shader)
    append(arguments, {"-DVULKAN=100", "-D__CLAST_VULKAN__"});
}

void addMath(Arguments &arguments, const MathOptions &math) {
  append(arguments, {math.madEnable ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=on"});
  // The full range of `_Complex` products and quotients needs a C runtime.
  append(arguments, {"-complex-range=improved"});
  if (math.noSignedZeros)
    append(arguments, {"-cl-no-signed-zeros"});
  if (math.finiteMathOnly)
    append(arguments, {"-cl-finite-math-only", "-menable-no-nans", "-menable-no-infs"});
  if (math.unsafeOptimizations)
    append(arguments, {"-cl-unsafe-math-optimizations"});
  if (math.fastRelaxed)
    append(arguments, {"-cl-fast-relaxed-math"});
  if (math.correctlyRoundedDivideSqrt)
    append(arguments, {"-cl-fp32-correctly-rounded-divide-sqrt"});
}

void addWarnings(Arguments &arguments, const LanguageOptions &language) {
  append(arguments, {"-ferror-limit", "20", "-fno-caret-diagnostics"});
  if (language.warningsAsErrors)
    append(arguments, {"-Werror"});
  else // Code in the wild was written for compilers that only warned of these.
    append(arguments, {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                       "-Wno-error=parentheses", "-Wno-error=implicit-int"});
  for (const std::string &warning : language.warnings)
    append(arguments, {"-W" + warning});
  if (language.suppressWarnings)
    append(arguments, {"-w"});
  if (language.verifyDiagnostics)
    append(arguments, {"-verify"});
}

} // namespace

Standard standardOf(const std::string &name, const Options &options) {
  return options.language.standard.value_or(
      llvm::StringRef(name).ends_with_insensitive(".clcpp") ? Standard::Cpp2021 : Standard::CL1_2);
}

Arguments clangArguments(const std::string &name, const Options &options) {
  Arguments arguments = {"-triple", options.arch == Arch::Spir64 ? "spir64" : "spir"};
  // -O2 only makes Clang emit all that an optimizer can use; it runs no pass here.
  append(arguments,
         {"-O2", "-disable-lifetime-markers", "-cl-kernel-arg-info", "-fgnuc-version=4.2.1"});
  // The reports of checks name variables, and quote the source.
  if (options.checks.any())
    append(arguments, {"-dwarf-version=5", "-gembed-source"});
  else
    append(arguments, {"-discard-value-names"});
  // Kernels cast pointers freely, and vendors' compilers let them.
  append(arguments, {"-relaxed-aliasing"});
  // The output must not depend on the time or the folder.
  append(arguments, {"-fdebug-compilation-dir=."});
  if (!options.language.currentDate)
    append(arguments, {"-source-date-epoch", "0"});
  if (options.variableInformation)
    append(arguments, {"-debug-info-kind=limited", "-dwarf-version=5", "-gembed-source"});
  else if (options.lineInformation)
    append(arguments, {"-debug-info-kind=line-tables-only"});

  std::string folder(headerFolder);
  append(arguments, {"-nostdsysteminc", "-nobuiltininc", "-fdeclare-opencl-builtins", "-I" + folder,
                     "-include", folder + std::string(declarationsHeader)});
  addLanguage(arguments, standardOf(name, options), options);
  addFeatures(arguments, standardOf(name, options), options);
  addMath(arguments, options.math);
  addWarnings(arguments, options.language);
  for (const std::string &directory : options.language.includeDirectories)
    append(arguments, {"-I", directory});
  for (const std::string &macro : options.language.undefines)
    append(arguments, {"-U", macro});
  for (const std::string &define : options.language.defines)
    append(arguments, {"-D", define});
  return arguments;
}

} // namespace clast::frontend
