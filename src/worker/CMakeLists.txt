clast_component(worker DEPENDS clast_support Threads::Threads)
