clast_component(compiler USES_LLVM
  DEPENDS clast_builtins clast_frontend clast_kernel clast_normalize clast_reader clast_target
    clast_transforms clast_vulkan clast_worker
    clast_writer)
set_source_files_properties(version.cpp PROPERTIES
  COMPILE_DEFINITIONS CLAST_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
