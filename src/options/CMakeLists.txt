clast_component(options DEPENDS clast_support)
