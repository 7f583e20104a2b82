#include "options/features.h"

#include "clast/device.h"
#include "support/text.h"

#include <utility>
#include <vector>

namespace clast::target {
namespace {

template <class T> using Fields = std::vector<std::pair<std::string, T *>>;

void addFloatSwitches(Fields<bool> &fields, const std::string &type, FloatFeatures &features) {
  fields.insert(fields.end(), {{type + "-fused-fma", &features.fusedFma},
                               {type + "-fma-instruction", &features.fmaInstruction},
                               {type + "-denormals", &features.keepsDenormals},
                               {type + "-exact-divide", &features.exactDivide},
                               {type + "-exact-sqrt", &features.exactSqrt},
                               {type + "-accurate-exp2", &features.accurateExp2},
                               {type + "-denormals-mode", &features.preserveDenormalsMode},
                               {type + "-specials-mode", &features.preserveSpecialsMode},
                               {type + "-rte-mode", &features.roundToNearestMode}});
}

Fields<bool> switchesOf(DeviceFeatures &device) {
  Fields<bool> fields = {{"int8", &device.int8},
                         {"int16", &device.int16},
                         {"int64", &device.int64},
                         {"float16", &device.float16},
                         {"float64", &device.float64},
                         {"storage8", &device.storage8},
                         {"storage16", &device.storage16},
                         {"int64-atomics", &device.int64Atomics},
                         {"float-atomic-add", &device.floatAtomicAdd},
                         {"integer-dot-product", &device.integerDotProduct},
                         {"cooperative-matrices", &device.cooperativeMatrices},
                         {"images", &device.images},
                         {"read-write-images", &device.readWriteImages},
                         {"multisampled-images", &device.multisampledImages},
                         {"subgroup-basic", &device.subgroups.basic},
                         {"subgroup-vote", &device.subgroups.vote},
                         {"subgroup-ballot", &device.subgroups.ballot},
                         {"subgroup-arithmetic", &device.subgroups.arithmetic},
                         {"subgroup-shuffle", &device.subgroups.shuffle},
                         {"subgroup-shuffle-relative", &device.subgroups.shuffleRelative},
                         {"subgroup-clustered", &device.subgroups.clustered},
                         {"subgroup-extended-types", &device.subgroups.extendedTypes}};
  addFloatSwitches(fields, "half", device.half);
  addFloatSwitches(fields, "float", device.single);
  addFloatSwitches(fields, "double", device.doublePrecision);
  return fields;
}

Fields<uint32_t> limitsOf(DeviceFeatures &device) {
  return {{"max-push-constant-size", &device.maxPushConstantSize},
          {"max-uniform-buffer-size", &device.maxUniformBufferSize},
          {"max-work-group-size", &device.maxWorkGroupSize}};
}

template <class T> Result<void> assign(const Fields<T> &fields, std::string_view name, T value) {
  std::vector<std::string> known;
  for (const auto &[fieldName, field] : fields) {
    if (fieldName == name) {
      *field = value;
      return {};
    }
    known.push_back(fieldName);
  }
  return Error{"unknown feature " + inQuotes(name) + suggestion(name, known)};
}

} // namespace

Result<void> applyFeature(std::string_view item, DeviceFeatures &device) {
  if (size_t equals = item.find('='); equals != std::string_view::npos) {
    std::optional<uint32_t> limit = parseNumber<uint32_t>(item.substr(equals + 1));
    if (!limit)
      return Error{inQuotes(item) + " needs a whole number after the '='"};
    return assign(limitsOf(device), item.substr(0, equals), *limit);
  }
  bool on = item.starts_with('+');
  if (!on && !item.starts_with('-'))
    return Error{inQuotes(item) + " is not +NAME, -NAME or LIMIT=N"};
  if (item.substr(1) != "all")
    return assign(switchesOf(device), item.substr(1), on);
  for (const auto &[name, field] : switchesOf(device))
    *field = on;
  return {};
}

std::string formatFeatures(const DeviceFeatures &device) {
  DeviceFeatures copy = device;
  std::vector<std::string> items = {"-all"};
  for (const auto &[name, field] : switchesOf(copy))
    if (*field)
      items.push_back("+" + name);
  for (const auto &[name, field] : limitsOf(copy))
    items.push_back(name + "=" + std::to_string(*field));
  return join(items, ",");
}

} // namespace clast::target
