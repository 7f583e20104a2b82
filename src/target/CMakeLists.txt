clast_component(target DEPENDS clast_support)
