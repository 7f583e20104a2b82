clast_component(reader USES_LLVM DEPENDS clast_dialect clast_spirv)
