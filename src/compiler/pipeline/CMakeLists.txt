clast_component(compiler USES_LLVM EXCEPT worker_main.cpp
  DEPENDS clast_builtins clast_frontend clast_kernel clast_normalize clast_options clast_reader
    clast_transforms clast_vulkan clast_writer Threads::Threads)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS CLAST_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

# A shared library that links this can be run by the dynamic loader, as its own compile worker.
add_library(clast_worker_main STATIC worker_main.cpp)
target_link_libraries(clast_worker_main PUBLIC clast_compiler)
target_link_options(clast_worker_main INTERFACE -l:Scrt1.o LINKER:--entry=_start)
