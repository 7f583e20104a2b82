find_program(LIT_PROGRAM lit PATHS ${CLAST_LLVM_ROOT}/bin NO_DEFAULT_PATH REQUIRED)
set(lit ${LIT_PROGRAM} --succinct --verbose --no-progress-bar --workers=1
  --param build=${PROJECT_BINARY_DIR} --param llvm=${CLAST_LLVM_ROOT}
  --param preload=${CLAST_SANITIZER_RUNTIME})
foreach(suite compile install interface passes run translate workarounds)
  clast_driver_test(cli/${suite} COMMAND ${lit} ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
endforeach()
if(CLAST_SWIFTSHADER)
  clast_driver_test(cli/stored/minimal ENVIRONMENT ${CLAST_MINIMAL_DEVICE}
    COMMAND ${lit} ${CMAKE_CURRENT_SOURCE_DIR}/workarounds/stored.test)
  # Both run that file, in one folder.
  set_tests_properties(cli/workarounds cli/stored/minimal PROPERTIES RESOURCE_LOCK stored.test)
endif()
