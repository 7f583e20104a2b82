#pragma once

#include "apps/opencl/context.h"

namespace clast::opencl {

class Sampler : public Object<Sampler, _cl_sampler, CL_INVALID_SAMPLER> {
public:
  explicit Sampler(std::shared_ptr<Context> context) : context(std::move(context)) {}

  runtime::Sampler state() const;

  const std::shared_ptr<Context> context;
  std::vector<cl_sampler_properties> properties;
  bool normalized = true;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
  cl_filter_mode mipFilter = CL_FILTER_NEAREST;
  float minLod = 0;
  float maxLod = CL_MAXFLOAT;
};

} // namespace clast::opencl
