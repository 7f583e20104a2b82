// clSetKernelArg.

#include "apps/opencl/kernel.h"
#include "apps/opencl/sampler.h"

#include <cstring>

namespace clast::opencl {
namespace {

using runtime::ValueClass;

/// A handle as clSetKernelArg gets it: by address, and perhaps unaligned.
template <class Handle> Checked<Handle> readHandle(size_t size, const void *value) {
  Handle handle = nullptr;
  CLAST_REQUIRE(size == sizeof(void *), CL_INVALID_ARG_SIZE);
  if (value)
    std::memcpy(&handle, value, size);
  return handle;
}

Checked<KernelArgument> bufferArgument(const Kernel &kernel, size_t size, const void *value) {
  CLAST_TRY_ASSIGN(cl_mem handle, readHandle<cl_mem>(size, value));
  if (!handle)
    return KernelArgument{runtime::BufferRange()};
  Memory *buffer = Memory::find(handle);
  CLAST_REQUIRE(buffer && buffer->isBuffer() && buffer->context.get() == &kernel.context(),
                CL_INVALID_MEM_OBJECT);
  return KernelArgument{{}, buffer->weak_from_this()};
}

/// A name that is not one of OpenCL C's, such as a typedef's, says nothing against any image.
bool fitsTypeName(std::string_view name, cl_mem_object_type type) {
  static constexpr std::pair<std::string_view, cl_mem_object_type> known[] = {
      {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
      {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
      {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
      {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
      {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
      {"image3d_t", CL_MEM_OBJECT_IMAGE3D}};
  for (auto [knownName, knownType] : known)
    if (name == knownName)
      return type == knownType;
  return true;
}

Checked<KernelArgument> imageArgument(const Kernel &kernel, const Argument &parameter, size_t size,
                                      const void *value) {
  CLAST_REQUIRE(value, CL_INVALID_ARG_VALUE);
  CLAST_TRY_ASSIGN(cl_mem handle, readHandle<cl_mem>(size, value));
  Memory *image = Memory::find(handle);
  CLAST_REQUIRE(image && !image->isBuffer() && image->context.get() == &kernel.context() &&
                    (!parameter.info || fitsTypeName(parameter.info->typeName, image->type)),
                CL_INVALID_MEM_OBJECT);
  bool written = parameter.kind == ArgumentKind::StorageImage ||
                 parameter.kind == ArgumentKind::StorageTexelBuffer;
  CLAST_REQUIRE(!(image->flags & (written ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY)),
                CL_INVALID_ARG_VALUE);
  return KernelArgument{{}, image->weak_from_this()};
}

Checked<KernelArgument> readArgument(const Kernel &kernel, const Argument &parameter, size_t size,
                                     const void *value) {
  switch (runtime::valueClassOf(parameter.kind)) {
  case ValueClass::Buffer: return bufferArgument(kernel, size, value);
  case ValueClass::Image: return imageArgument(kernel, parameter, size, value);
  case ValueClass::Local:
    CLAST_REQUIRE(!value, CL_INVALID_ARG_VALUE);
    CLAST_REQUIRE(size != 0 || Platform::get()->version() >= openCL31, CL_INVALID_ARG_SIZE);
    return KernelArgument{runtime::LocalMemory{size}};
  case ValueClass::Sampler: {
    CLAST_TRY_ASSIGN(cl_sampler handle, readHandle<cl_sampler>(size, value));
    Sampler *sampler = Sampler::find(handle);
    CLAST_REQUIRE(sampler, CL_INVALID_SAMPLER);
    return KernelArgument{sampler->state()};
  }
  case ValueClass::Bytes: break;
  }
  CLAST_REQUIRE(value, CL_INVALID_ARG_VALUE);
  CLAST_REQUIRE(size == parameter.size, CL_INVALID_ARG_SIZE);
  const auto *bytes = static_cast<const uint8_t *>(value);
  return KernelArgument{runtime::ValueBytes(bytes, bytes + size)};
}

} // namespace

Status setKernelArgument(Kernel &kernel, cl_uint index, size_t size, const void *value) {
  CLAST_REQUIRE(index < kernel.arguments.size(), CL_INVALID_ARG_INDEX);
  CLAST_TRY_ASSIGN(kernel.arguments[index],
                   readArgument(kernel, kernel.reflection().arguments[index], size, value));
  return {};
}

} // namespace clast::opencl
