find_program(LIT_PROGRAM lit PATHS ${CLAST_LLVM_ROOT}/bin NO_DEFAULT_PATH REQUIRED)
foreach(suite compile install interface run translate)
  clast_driver_test(cli/${suite}
    COMMAND ${LIT_PROGRAM} --succinct --verbose --no-progress-bar --workers=1
      --param build=${PROJECT_BINARY_DIR} --param llvm=${CLAST_LLVM_ROOT}
      --param preload=${CLAST_SANITIZER_RUNTIME} ${CMAKE_CURRENT_SOURCE_DIR}/${suite})
endforeach()
