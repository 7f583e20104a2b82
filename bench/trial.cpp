#include "trial.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <sstream>

namespace bench {
namespace {

using Clock = std::chrono::steady_clock;

double millisecondsOnDevice(const std::vector<Shared<cl_event>> &events) {
  double total = 0;
  for (const Shared<cl_event> &event : events) {
    auto moment = [&event](cl_profiling_info name) {
      cl_ulong nanoseconds = 0;
      check(clGetEventProfilingInfo(event.get(), name, sizeof nanoseconds, &nanoseconds, nullptr),
            "clGetEventProfilingInfo");
      return nanoseconds;
    };
    total += 1e-6 * static_cast<double>(moment(CL_PROFILING_COMMAND_END) -
                                        moment(CL_PROFILING_COMMAND_START));
  }
  return total;
}

} // namespace

std::vector<float> Random::floats(size_t count, float low, float high) {
  std::vector<float> values(count);
  std::ranges::generate(values, [&] { return between(low, high); });
  return values;
}

std::vector<uint32_t> Random::words(size_t count) {
  std::vector<uint32_t> values(count);
  std::ranges::generate(values, [&] { return next(); });
  return values;
}

Shared<cl_mem> Trial::allocate(cl_mem_flags flags, size_t size, const void *contents) {
  Shared<cl_mem> buffer = create("clCreateBuffer", clCreateBuffer, clReleaseMemObject,
                                 driver.context.get(), flags, size, nullptr);
  // An output starts as a pattern, so that an earlier trial's results cannot pass for this one's.
  const uint32_t pattern = 0xdeadbeef;
  check(contents ? clEnqueueWriteBuffer(driver.queue.get(), buffer.get(), CL_TRUE, 0, size,
                                        contents, 0, nullptr, nullptr)
                 : clEnqueueFillBuffer(driver.queue.get(), buffer.get(), &pattern, sizeof pattern,
                                       0, size, 0, nullptr, nullptr),
        "filling a buffer");
  return buffer;
}

Image Trial::image(size_t width, size_t height, const uint32_t *pixels) {
  cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  cl_image_desc description = {CL_MEM_OBJECT_IMAGE2D, width, height};
  cl_mem_flags flags = pixels ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY;
  return {create("clCreateImage", clCreateImage, clReleaseMemObject, driver.context.get(), flags,
                 &format, &description, const_cast<uint32_t *>(pixels)),
          width, height};
}

void Trial::readBytes(cl_mem buffer, size_t size, void *to) {
  check(clEnqueueReadBuffer(driver.queue.get(), buffer, CL_TRUE, 0, size, to, 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
}

std::vector<uint32_t> Trial::read(const Image &image) {
  std::vector<uint32_t> pixels(image.width * image.height);
  std::array<size_t, 3> origin{};
  std::array<size_t, 3> region = {image.width, image.height, 1};
  check(clEnqueueReadImage(driver.queue.get(), image.memory.get(), CL_TRUE, origin.data(),
                           region.data(), 0, 0, pixels.data(), 0, nullptr, nullptr),
        "clEnqueueReadImage");
  return pixels;
}

void Trial::build(std::string_view source) {
  Shared<cl_program> program = driver.build(source, settings.buildOptions);
  for (Launch &launch : launches) {
    launch.kernel =
        create("clCreateKernel", clCreateKernel, clReleaseKernel, program.get(), launch.name);
    cl_uint index = 0;
    for (const Argument &argument : launch.arguments)
      check(clSetKernelArg(launch.kernel.get(), index++, argument.size,
                           argument.bytes.empty() ? nullptr : argument.bytes.data()),
            "clSetKernelArg");
  }
}

std::vector<Shared<cl_event>> Trial::enqueueAll() {
  std::vector<Shared<cl_event>> events;
  for (const Launch &launch : launches) {
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(driver.queue.get(), launch.kernel.get(), launch.global.size(),
                                 nullptr, launch.global.data(),
                                 launch.local.empty() ? nullptr : launch.local.data(), 0, nullptr,
                                 &event),
          "clEnqueueNDRangeKernel");
    events.emplace_back(event, clReleaseEvent);
  }
  return events;
}

void Trial::finish() { check(clFinish(driver.queue.get()), "clFinish"); }

void Trial::measure(std::string_view source) {
  finish();
  Clock::time_point start = Clock::now();
  build(source);
  enqueueAll();
  finish();
  measured.firstResult = std::chrono::duration<double, std::milli>(Clock::now() - start).count();

  // A GPU needs a moment of work to reach its full clock rate.
  constexpr std::chrono::milliseconds warmUp(100);
  for (start = Clock::now(); !settings.quick && Clock::now() - start < warmUp; finish())
    enqueueAll();
  std::vector<std::vector<Shared<cl_event>>> runs(std::max(settings.repeats, 1U));
  std::ranges::generate(runs, [this] { return enqueueAll(); });
  finish();
  std::vector<double> durations(runs.size());
  std::ranges::transform(runs, durations.begin(), millisecondsOnDevice);
  std::ranges::sort(durations);
  measured.kernel = durations[durations.size() / 2];
}

std::vector<size_t> Trial::samples(size_t count, size_t howMany) {
  std::vector<size_t> indices = {0, count - 1};
  while (indices.size() < howMany)
    indices.push_back(random.below(count));
  return indices;
}

void expectNear(double result, double expected, double tolerance, size_t index) {
  if (std::abs(result - expected) <= tolerance)
    return;
  std::ostringstream message;
  message.precision(15);
  message << "wrong result at index " << index << ": " << result << " and not " << expected;
  throw Failure(message.str());
}

} // namespace bench
