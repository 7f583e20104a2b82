clast_component(support)
