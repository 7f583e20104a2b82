clast_component(support DEPENDS Threads::Threads)
