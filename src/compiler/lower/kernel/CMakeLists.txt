clast_component(kernel USES_LLVM DEPENDS clast_ir clast_transforms)
