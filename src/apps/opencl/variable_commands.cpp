// Reading and writing a program's variables by name, as DPC++ does for a `device_global`.

#include "apps/opencl/program.h"
#include "apps/opencl/transfers.h"
#include "support/text.h"

#include <algorithm>

namespace clast::opencl {
namespace {

// No header declares these.
using clEnqueueReadGlobalVariableINTEL_fn = cl_int (*)(cl_command_queue, cl_program, const char *,
                                                       cl_bool, size_t, size_t, const void *,
                                                       cl_uint, const cl_event *, cl_event *);
using clEnqueueWriteGlobalVariableINTEL_fn = clEnqueueReadGlobalVariableINTEL_fn;

template <cl_command_type type>
Status transferVariable(CommandQueue &queue, Program &program, const char *name, cl_bool blocking,
                        size_t size, size_t offset, const void *pointer, Events events) {
  CLAST_REQUIRE(program.context == queue.context, CL_INVALID_CONTEXT);
  std::shared_ptr<runtime::Module> module = program.build(queue.device)->module;
  CLAST_REQUIRE(module, CL_INVALID_PROGRAM_EXECUTABLE);
  CLAST_REQUIRE(name && pointer, CL_INVALID_VALUE);
  const std::vector<NamedVariable> &all = module->reflection().namedVariables;
  auto variable = std::ranges::find(all, std::string_view(name), &NamedVariable::name);
  if (variable == all.end())
    return ApiError{CL_INVALID_ARG_VALUE, "the host can reach no variable named " + inQuotes(name)};
  CLAST_REQUIRE(offset <= variable->size && size <= variable->size - offset, CL_INVALID_VALUE);
  Transfer transfer{runtime::BufferBox{module->variables(), variable->offset + offset},
                    {hostBytes(pointer)},
                    {size, 1, 1}};
  CLAST_TRY_ASSIGN(Work work, transferWork(queue, transfer, type == CL_COMMAND_READ_BUFFER));
  return queue.enqueue({type, std::move(work), {}, blocking != CL_FALSE}, events);
}

} // namespace

void addVariableCommands(ExtensionEntries &entries) {
  CLAST_EXTENSION_ENTRY(clEnqueueReadGlobalVariableINTEL, transferVariable<CL_COMMAND_READ_BUFFER>);
  CLAST_EXTENSION_ENTRY(clEnqueueWriteGlobalVariableINTEL,
                        transferVariable<CL_COMMAND_WRITE_BUFFER>);
}

} // namespace clast::opencl
