# Fills the manual page's template with the options that the command itself lists.
execute_process(COMMAND ${clast} --help-roff OUTPUT_VARIABLE options COMMAND_ERROR_IS_FATAL ANY)
configure_file(${CMAKE_CURRENT_LIST_DIR}/clast.1.in ${output} @ONLY)
file(TOUCH ${output})
