clast_component(vulkan USES_LLVM DEPENDS clast_ir clast_transforms)
