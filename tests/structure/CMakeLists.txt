find_package(Python3 REQUIRED)
add_test(NAME structure/includes
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/includes.py ${PROJECT_SOURCE_DIR})
