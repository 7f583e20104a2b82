#include "apps/opencl/sampler.h"

#include "apps/opencl/entry.h"

#include <bit>

namespace clast::opencl {
namespace {

using NewSampler = Checked<std::shared_ptr<Sampler>>;

Status setProperty(Sampler &sampler, cl_sampler_properties name, cl_sampler_properties value) {
  switch (name) {
  case CL_SAMPLER_NORMALIZED_COORDS:
    CLAST_REQUIRE(value == CL_TRUE || value == CL_FALSE, CL_INVALID_VALUE);
    sampler.normalized = value;
    return {};
  case CL_SAMPLER_ADDRESSING_MODE:
    CLAST_REQUIRE(value >= CL_ADDRESS_NONE && value <= CL_ADDRESS_MIRRORED_REPEAT,
                  CL_INVALID_VALUE);
    sampler.addressing = value;
    return {};
  case CL_SAMPLER_FILTER_MODE:
  case CL_SAMPLER_MIP_FILTER_MODE_KHR:
    CLAST_REQUIRE(value == CL_FILTER_NEAREST || value == CL_FILTER_LINEAR, CL_INVALID_VALUE);
    (name == CL_SAMPLER_FILTER_MODE ? sampler.filter : sampler.mipFilter) = value;
    return {};
  case CL_SAMPLER_LOD_MIN_KHR:
  case CL_SAMPLER_LOD_MAX_KHR: {
    auto lod = std::bit_cast<float>(static_cast<uint32_t>(value));
    CLAST_REQUIRE(lod >= 0, CL_INVALID_VALUE);
    (name == CL_SAMPLER_LOD_MIN_KHR ? sampler.minLod : sampler.maxLod) = lod;
    return {};
  }
  default: return ApiError{CL_INVALID_VALUE};
  }
}

NewSampler createSamplerWithProperties(Context &context, const cl_sampler_properties *list) {
  auto sampler = std::make_shared<Sampler>(context.shared_from_this());
  CLAST_TRY_ASSIGN(sampler->properties,
                   readProperties(list, CL_INVALID_VALUE, [&](auto name, auto value) {
                     return setProperty(*sampler, name, value);
                   }));
  CLAST_REQUIRE(sampler->minLod <= sampler->maxLod, CL_INVALID_VALUE);
  return sampler;
}

NewSampler createSampler(Context &context, cl_bool normalized, cl_addressing_mode addressing,
                         cl_filter_mode filter) {
  const cl_sampler_properties list[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                        normalized,
                                        CL_SAMPLER_ADDRESSING_MODE,
                                        addressing,
                                        CL_SAMPLER_FILTER_MODE,
                                        filter,
                                        0};
  CLAST_TRY_ASSIGN(std::shared_ptr<Sampler> sampler, createSamplerWithProperties(context, list));
  sampler->properties.clear();
  return sampler;
}

Checked<Info> getSamplerInfo(Sampler &sampler, cl_sampler_info name) {
  switch (name) {
  case CL_SAMPLER_REFERENCE_COUNT: return Info::of<cl_uint>(sampler.referenceCount());
  case CL_SAMPLER_CONTEXT: return Info::of<cl_context>(sampler.context.get());
  case CL_SAMPLER_NORMALIZED_COORDS: return Info::of<cl_bool>(sampler.normalized);
  case CL_SAMPLER_ADDRESSING_MODE: return Info::of<cl_addressing_mode>(sampler.addressing);
  case CL_SAMPLER_FILTER_MODE: return Info::of<cl_filter_mode>(sampler.filter);
  case CL_SAMPLER_MIP_FILTER_MODE_KHR: return Info::of<cl_filter_mode>(sampler.mipFilter);
  case CL_SAMPLER_LOD_MIN_KHR: return Info::of<cl_float>(sampler.minLod);
  case CL_SAMPLER_LOD_MAX_KHR: return Info::of<cl_float>(sampler.maxLod);
  case CL_SAMPLER_PROPERTIES: return Info::array(sampler.properties);
  default: return ApiError{CL_INVALID_VALUE};
  }
}

} // namespace

runtime::Sampler Sampler::state() const {
  namespace bits = runtime::samplerBits;
  // The addressing modes are in the same order in the API and in OpenCL C.
  uint32_t mask = (addressing - CL_ADDRESS_NONE) * bits::clampToEdge |
                  (normalized ? bits::normalized : 0) |
                  (filter == CL_FILTER_LINEAR ? bits::linear : bits::nearest);
  return {mask, mipFilter == CL_FILTER_LINEAR, std::min(minLod, VK_LOD_CLAMP_NONE),
          std::min(maxLod, VK_LOD_CLAMP_NONE)};
}

void addSamplerEntries(cl_icd_dispatch &table) {
  CLAST_ENTRY(clCreateSampler, createSampler);
  CLAST_ENTRY(clCreateSamplerWithProperties, createSamplerWithProperties);
  CLAST_ENTRY(clRetainSampler, retainObject<Sampler>);
  CLAST_ENTRY(clReleaseSampler, releaseObject<Sampler>);
  CLAST_ENTRY(clGetSamplerInfo, getSamplerInfo);
}

} // namespace clast::opencl
