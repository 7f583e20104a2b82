// Preloaded into an OpenCL application, this builds each program from SPIR-V instead of its source.
// The command in CLAST_TEST_TRANSLATOR makes that: COMMAND OPTIONS SOURCE -o OUTPUT.

#define CL_TARGET_OPENCL_VERSION 300
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <string>

namespace {

std::map<cl_program, cl_program> translations;

template <class Function> Function *next(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

cl_program translationOf(cl_program program) {
  return translations.contains(program) ? translations[program] : program;
}

std::string sourceOf(cl_program program) {
  size_t size = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string source(size, '\0');
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
  return source.substr(0, source.find('\0'));
}

/// Empty if the command fails.
std::string translate(const std::string &source, const std::string &options) {
  const char *translator = std::getenv("CLAST_TEST_TRANSLATOR");
  std::string folder = std::filesystem::temp_directory_path() / "clast-XXXXXX";
  if (!translator || !mkdtemp(folder.data()))
    return "";
  std::ofstream(folder + "/program.cl") << source;
  std::string command = std::string("LD_PRELOAD= ") + translator + ' ' + options + ' ' + folder +
                        "/program.cl -o " + folder + "/program.spv";
  std::string module;
  if (std::system(command.c_str()) == 0) { // NOLINT(bugprone-command-processor)
    std::ifstream file(folder + "/program.spv", std::ios::binary);
    module.assign(std::istreambuf_iterator<char>(file), {});
  }
  std::filesystem::remove_all(folder);
  return module;
}

} // namespace

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *data) {
  std::string module = translate(sourceOf(program), options ? options : "");
  cl_context context = nullptr;
  clGetProgramInfo(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), static_cast<void *>(&context),
                   nullptr);
  cl_program translation = clCreateProgramWithIL(context, module.data(), module.size(), nullptr);
  if (!translation)
    return CL_BUILD_PROGRAM_FAILURE;
  translations[program] = translation;
  return next<decltype(clBuildProgram)>("clBuildProgram")(translation, count, devices, "", notify,
                                                          data);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t size, void *value, size_t *sizeNeeded) {
  return next<decltype(clGetProgramBuildInfo)>("clGetProgramBuildInfo")(
      translationOf(program), device, name, size, value, sizeNeeded);
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code) {
  return next<decltype(clCreateKernel)>("clCreateKernel")(translationOf(program), name, code);
}
