#include "harness.h"

#include "clast/compiler.h"
#include "runtime/module.h"
#include "runtime/queue.h"

#include <cstdlib>

namespace clast::tests {
namespace {

template <class T> T valueOf(runtime::Outcome<T> &&outcome) {
  if (!outcome)
    throw std::runtime_error(outcome.error().message);
  if constexpr (!std::is_void_v<T>)
    return std::move(*outcome);
}

runtime::Device &device() {
  static runtime::Device *const opened = [] {
    const runtime::Instance *instance =
        valueOf(runtime::Instance::create({[](std::string_view text) {
          ADD_FAILURE() << text;
        }})).release();
    const char *wanted = std::getenv("CLAST_DEVICE");
    const runtime::Adapter *adapter = valueOf(instance->findAdapter(wanted ? wanted : ""));
    return valueOf(runtime::Device::open(*instance, *adapter, {.cacheFolder = ""})).release();
  }();
  return *opened;
}

} // namespace

CompileResult compileThroughSpirv(const std::string &source, const Options &options) {
  Options forOpenCL = options;
  forOpenCL.target = Target::OpenCL;
  CompileResult kernel = compile({{{"test.cl", source}}, {}, forOpenCL});
  return kernel.succeeded ? compile({{{"test.spv", kernel.output}}, {}, options}) : kernel;
}

BuiltinTest::BuiltinTest() {
  options.target = device().adapter().target;
  options.device = device().features();
  options.workarounds = device().adapter().workarounds;
  options.language.standard = Standard::CL3_0;
  options.spirv.validate = true;
  if (GetParam() == Profile::Native)
    return;
  options.workarounds["expand-wide-float-operations"] = true;
  DeviceFeatures &features = options.device;
  features.int8 = features.int16 = features.int64 = features.int64Atomics = false;
  features.storage8 = features.storage16 = features.float16 = false;
  features.floatAtomicAdd = features.integerDotProduct = false;
  features.subgroups.arithmetic = features.subgroups.clustered = false;
  for (FloatFeatures *type : {&features.single, &features.doublePrecision})
    type->fusedFma = type->exactDivide = type->exactSqrt = false;
}

std::string BuiltinTest::run(const std::string &source, const std::vector<Bytes *> &buffers,
                             const runtime::Range &range) const {
  const CompileResult compiled = std::getenv("CLAST_THROUGH_SPIRV")
                                     ? compileThroughSpirv(source, options)
                                     : compile({{{"test.cl", source}}, {}, options});
  if (!compiled.succeeded)
    throw std::runtime_error(formatDiagnostics(compiled.diagnostics));
  const auto module = valueOf(runtime::Module::create(device(), compiled.words()));

  runtime::Queue &queue = device().queue();
  std::vector<runtime::ArgumentValue> arguments;
  for (const Bytes *bytes : buffers) {
    const runtime::BufferRange buffer = valueOf(runtime::Buffer::create(device(), bytes->size()));
    valueOf(queue.write(buffer, bytes->data()));
    arguments.emplace_back(buffer);
  }
  std::string printed;
  for (const Kernel &kernel : compiled.reflection.kernels) {
    runtime::Launch launch =
        valueOf(runtime::prepareLaunch(valueOf(module->kernel(kernel.name)), arguments, range));
    launch.onPrint = [&](std::string_view text) { printed += text; };
    valueOf(queue.launch(launch));
    valueOf(queue.finish());
  }
  for (size_t index = 0; index < buffers.size(); ++index)
    valueOf(queue.read(std::get<runtime::BufferRange>(arguments[index]), buffers[index]->data()));
  valueOf(queue.finish());
  return printed;
}

} // namespace clast::tests
