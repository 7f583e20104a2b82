clast_component(reader USES_LLVM DEPENDS clast_ir clast_spirv)
