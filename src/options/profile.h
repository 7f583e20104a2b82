#pragma once

#include "options/forward.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace clast::target {

/// SPIR-V's two kinds of module, each of which has a route through the compiler.
enum class Flavour { Shader, Kernel };

/// What the consumer of a module offers. A pass asks for the property that it depends on, and for
/// the flavour only if it writes what one route alone understands.
struct Profile {
  Flavour flavour = Flavour::Shader;
  /// That of a shader; the highest that a Kernel-flavour module may have.
  uint32_t spirvVersion = 0;

  /// `DeviceFeatures` says which number types there are. Otherwise all are.
  bool typesAreOptional = false;
  /// Vectors of 8 and 16 lanes.
  bool hasLongVectors = false;
  /// Indices have the width of pointers, and not 32 bits.
  bool hasWideIndices = false;
  /// OpenCL.std has instructions that GLSL's set lacks, and has them for every width.
  bool hasOpenclStd = false;
  bool hasBitReverse = false;
  /// The remainder of negative operands is defined.
  bool hasSignedRemainder = false;
  /// A kernel may ask that its arithmetic round in a direction.
  bool hasDirectedRounding = false;
  /// An integer image must be accessed with the sign of its format.
  bool texelsHaveSigns = false;
  /// A fence that names no kind of memory orders all.
  bool emptyFencesOrderAll = false;

  /// The instructions of OpenCL 2.0: generic pointers, groups and the scope of all devices.
  bool hasOpenCL2 = false;
  bool hasPipes = false;
  bool hasSubgroups = false;
  /// As cl_khr_subgroups promises.
  bool subgroupsProgressIndependently = false;

  /// Modules may import and export functions. Otherwise a module is the whole program.
  bool linksModules = false;
  /// A function may take any parameter, and may be told not to be inlined.
  bool hasFullCalls = false;
  /// The consumer's own optimizer unrolls loops well enough.
  bool unrollsLoops = false;
};

Profile profileOf(const Options &options);

/// Whether `--spirv-ext` allows a Kernel-flavour module an extension. None is allowed by default.
bool allowsExtension(const Options &options, std::string_view name);

/// Whether `--spirv-ext` allows an extension by its name, and not merely through `+all`.
bool asksForExtension(const Options &options, std::string_view name);

/// Whether a shader should leave out an extension or a capability where it can do without.
bool prefersWithout(const Options &options, const std::string &name);

} // namespace clast::target
