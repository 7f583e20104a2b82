# The command line as functions, for `clast` and for the stand-ins.
clast_component(command EXCEPT c_api.cpp DEPENDS clast_compiler clast_model clast_options)

# libclast.so: the C++ API and the C API.
add_library(clast_library SHARED c_api.cpp)
add_library(Clast::Clast ALIAS clast_library)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clast_library PROPERTIES OUTPUT_NAME clast EXPORT_NAME Clast
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINK_DEPENDS ${exports})
target_link_libraries(clast_library PRIVATE clast_command clast_worker_main)
target_link_options(clast_library PRIVATE -Wl,--version-script=${exports} -Wl,-Bsymbolic)
target_include_directories(clast_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(clast_library INTERFACE cxx_std_20)
