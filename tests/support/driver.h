#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

/// Runs kernels through the OpenCL API. A call that fails throws, which fails the test.
///
///   std::vector<int> values{1, 2, 3};
///   Program("kernel void k(global int *v, int n) { v[get_global_id(0)] += n; }")
///       .run("k", {{3}}, values, 10);
///   EXPECT_EQ(values, (std::vector{11, 12, 13}));
namespace clast::test {

/// The first device, and a context and a profiling queue that all tests share.
cl_device_id device();
cl_context context();
cl_command_queue queue();

/// Whether the device has an extension (`cl_*`) or an OpenCL C feature (`__opencl_c_*`).
bool deviceHas(const std::string &feature);
/// Whether kernels can reach buffers by their Vulkan addresses.
bool deviceHasAddresses();

void check(cl_int code, const std::string &what = "an OpenCL call");

/// Owns one reference to an OpenCL object.
template <class T> class Handle {
public:
  Handle(T handle, cl_int (*release)(T)) : owner(handle, release) {}
  operator T() const { return owner.get(); }

private:
  std::shared_ptr<std::remove_pointer_t<T>> owner;
};

/// Calls a clCreate* function, adding its last parameter, and owns the result.
template <class T, class Create, class... Arguments>
Handle<T> create(cl_int (*release)(T), Create function, const Arguments &...arguments) {
  cl_int code = CL_SUCCESS;
  T handle = function(arguments..., &code);
  check(code, "creating an object");
  return {handle, release};
}

/// Calls a clGet*Info function, adding its last three parameters.
template <class T, class Query, class... Arguments>
T info(Query function, const Arguments &...arguments) {
  T value{};
  check(function(arguments..., sizeof(T), &value, nullptr), "a query"); // NOLINT(bugprone-sizeof-*)
  return value;
}

template <class Query, class... Arguments>
std::string infoText(Query function, const Arguments &...arguments) {
  size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), "a query");
  std::string text(size, '\0');
  check(function(arguments..., size, text.data(), nullptr), "a query");
  return text.substr(0, text.find('\0'));
}

Handle<cl_mem> makeBuffer(const void *data, size_t size);

template <class T> Handle<cl_mem> makeBuffer(const std::vector<T> &values) {
  return makeBuffer(values.data(), values.size() * sizeof(T));
}

template <class T> std::vector<T> readBuffer(cl_mem buffer) {
  std::vector<T> values(info<size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE) / sizeof(T));
  check(clEnqueueReadBuffer(queue(), buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data(),
                            0, nullptr, nullptr));
  return values;
}

/// An empty `local` or `offset` is passed as NULL.
struct Range {
  std::vector<size_t> global;
  std::vector<size_t> local = {};
  std::vector<size_t> offset = {};
};

/// An argument for a `local` pointer.
struct Local {
  size_t size;
};

/// A kernel and its arguments. A vector is a buffer, which is read back unless it is const;
/// `nullptr` is a NULL buffer; anything else is passed by value.
class Kernel {
public:
  Kernel(cl_program program, const std::string &name);
  operator cl_kernel() const { return kernel; }

  template <class... Arguments> Kernel &bind(Arguments &&...arguments) {
    nextIndex = 0;
    (add(std::forward<Arguments>(arguments)), ...);
    return *this;
  }
  /// Returns the error code, and does not wait.
  cl_int enqueue(const Range &range, cl_event *event = nullptr) const;
  void run(const Range &range) const;

private:
  template <class T> void add(std::vector<T> &values) {
    Handle<cl_mem> buffer = makeBuffer(values);
    add(buffer);
    afterRun.emplace_back([&values, buffer] { values = readBuffer<T>(buffer); });
  }
  template <class T> void add(const std::vector<T> &values) { add(makeBuffer(values)); }
  template <class T> void add(const Handle<T> &handle) {
    add(T(handle));
    afterRun.emplace_back([handle] {});
  }
  template <class T> void add(const T &value) {
    set(sizeof(T), &value); // NOLINT(bugprone-sizeof-expression)
  }
  void add(Local local) { set(local.size, nullptr); }
  void set(size_t size, const void *value);

  Handle<cl_kernel> kernel;
  cl_uint nextIndex = 0;
  std::vector<std::function<void()>> afterRun;
};

Handle<cl_program> programFromSource(const std::string &source);
std::string buildLog(cl_program program);

/// A built program. If the build fails, the exception holds its log.
class Program {
public:
  explicit Program(const std::string &source, const std::string &options = "")
      : Program(programFromSource(source), options) {}
  explicit Program(Handle<cl_program> unbuilt, const std::string &options = "");
  static Program fromIl(const std::string &spirv, const std::string &options = "");
  operator cl_program() const { return program; }

  template <class... Arguments>
  void run(const std::string &kernel, const Range &range, Arguments &&...arguments) const {
    Kernel(program, kernel).bind(std::forward<Arguments>(arguments)...).run(range);
  }

private:
  Handle<cl_program> program;
};

} // namespace clast::test
