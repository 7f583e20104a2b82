#include "clast/compiler.h"

#include "options/profile.h"

#include <algorithm>

namespace clast {
namespace {

class FeatureList {
public:
  void add(bool present, std::initializer_list<const char *> features) {
    if (present)
      names.insert(names.end(), features.begin(), features.end());
  }

  std::vector<std::string> names;
};

void addTypes(FeatureList &list, const DeviceFeatures &device) {
  list.add(true, {"cl_khr_byte_addressable_store", "cl_khr_expect_assume",
                  "cl_khr_extended_bit_ops", "__opencl_c_int64", "cl_khr_integer_dot_product",
                  "__opencl_c_integer_dot_product_input_4x8bit",
                  "__opencl_c_integer_dot_product_input_4x8bit_packed"});
  list.add(device.float16, {"cl_khr_fp16"});
  list.add(device.float64, {"cl_khr_fp64", "__opencl_c_fp64"});
}

void addAtomics(FeatureList &list, const DeviceFeatures &device) {
  list.add(true,
           {"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
            "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
            "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
            "__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices",
            "cl_ext_float_atomics", "__opencl_c_ext_fp32_global_atomic_add",
            "__opencl_c_ext_fp32_local_atomic_add", "__opencl_c_ext_fp32_global_atomic_min_max",
            "__opencl_c_ext_fp32_local_atomic_min_max"});
  const bool wide = device.int64 && device.int64Atomics;
  list.add(wide, {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
  list.add(wide && device.float64,
           {"__opencl_c_ext_fp64_global_atomic_add", "__opencl_c_ext_fp64_local_atomic_add",
            "__opencl_c_ext_fp64_global_atomic_min_max",
            "__opencl_c_ext_fp64_local_atomic_min_max"});
}

/// With ballots and shuffles, any reduction or scan can be emulated.
void addSubgroups(FeatureList &list, const SubgroupFeatures &subgroups) {
  if (!subgroups.basic || !subgroups.vote || !subgroups.ballot || !subgroups.shuffle)
    return;
  list.add(true, {"__opencl_c_subgroups", "cl_khr_subgroup_extended_types",
                  "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_ballot",
                  "cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_shuffle",
                  "cl_khr_subgroup_clustered_reduce", "cl_khr_subgroup_rotate"});
  list.add(subgroups.shuffleRelative, {"cl_khr_subgroup_shuffle_relative"});
}

void addImages(FeatureList &list, const Options &options) {
  const DeviceFeatures &device = options.device;
  list.add(device.images,
           {"__opencl_c_images", "cl_khr_3d_image_writes", "__opencl_c_3d_image_writes",
            "cl_khr_depth_images", "cl_khr_mipmap_image", "cl_khr_mipmap_image_writes"});
  list.add(device.images && device.multisampledImages, {"cl_khr_gl_msaa_sharing"});
  list.add(device.images && options.interface.flatImages, {"cl_khr_image2d_from_buffer"});
  list.add(device.images && device.readWriteImages, {"__opencl_c_read_write_images"});
}

/// These have options of their own, and are offered whatever `-enable-feature-macros` lists.
bool followsDevice(const std::string &feature) {
  return feature == "__opencl_c_int64" || feature == "__opencl_c_fp64" ||
         feature == "__opencl_c_images";
}

} // namespace

std::vector<std::string> supportedFeatures(const Options &options) {
  const target::Profile profile = target::profileOf(options);
  FeatureList list;
  addTypes(list, options.device);
  addAtomics(list, options.device);
  if (profile.hasSubgroups)
    addSubgroups(list, options.device.subgroups);
  addImages(list, options);
  list.add(true, {"__opencl_c_generic_address_space", "__opencl_c_program_scope_global_variables",
                  "__opencl_c_work_group_collective_functions"});
  list.add(true, {"cl_arm_integer_dot_product_int8", "cl_arm_integer_dot_product_accumulate_int8",
                  "cl_arm_integer_dot_product_accumulate_int16",
                  "cl_arm_integer_dot_product_accumulate_saturate_int8"});
  list.add(profile.hasPipes, {"__opencl_c_pipes", "__opencl_c_device_enqueue"});
  list.add(options.interface.nonUniformWorkGroups, {"cl_arm_non_uniform_work_group_size"});
  // cl_khr_subgroups also promises that subgroups make progress independently, as Vulkan does not.
  // A program that can do without may ask for it by defining its macro.
  list.add(profile.subgroupsProgressIndependently ||
               std::ranges::count(options.language.defines, "cl_khr_subgroups") != 0,
           {"cl_khr_subgroups"});

  if (const auto &allowed = options.language.featureMacros)
    std::erase_if(list.names, [&](const std::string &name) {
      // Clang wants this extension and its feature together.
      std::string feature = name == "cl_khr_3d_image_writes" ? "__opencl_c_3d_image_writes" : name;
      return feature.starts_with("__opencl_c_") && !followsDevice(feature) &&
             std::ranges::find(*allowed, feature) == allowed->end();
    });
  return list.names;
}

} // namespace clast
