# A shared library that links this can be run by the dynamic loader, as its own compile worker.
clast_component(worker_main DEPENDS clast_compiler)
target_link_options(clast_worker_main INTERFACE -l:Scrt1.o LINKER:--entry=_start)
