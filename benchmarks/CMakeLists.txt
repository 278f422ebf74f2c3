# Each benchmark is a target of its own, and no part of the tests.

add_executable(acctwin-golden-workload golden/workload.c)
set_target_properties(acctwin-golden-workload PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(acctwin-golden-workload PRIVATE acctwin-compare)
add_custom_target(benchmark-golden
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/golden/run.py $<TARGET_FILE:acctwin-golden-workload>
  USES_TERMINAL)

if(ACCTWIN_COMPILER)
  add_custom_target(benchmark-mutation
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mutation/run.py $<TARGET_FILE_DIR:acctwin-cc>
    DEPENDS acctwin-plugin acctwin-runtime USES_TERMINAL)
  if(ACCTWIN_FORTRAN)
    add_dependencies(benchmark-mutation acctwin-flang acctwin-fortran)
  endif()

  # A libacctwin.so for mutation/inject.py, which plants errors in the device's results.
  add_library(acctwin-injecting-runtime SHARED EXCLUDE_FROM_ALL mutation/inject.cpp)
  set_target_properties(acctwin-injecting-runtime PROPERTIES
    OUTPUT_NAME acctwin LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(acctwin-injecting-runtime PRIVATE acctwin-runtime-objects acctwin-core)
  set(check_device
    _ZN7acctwin11checkDeviceERKNS_8VariableEPKvPvPKNS_6RerunsERKSt8functionIFvRNS_7FindingEEE)
  target_compile_definitions(acctwin-injecting-runtime PRIVATE CHECK_DEVICE="${check_device}")
  target_link_options(acctwin-injecting-runtime PRIVATE LINKER:--wrap=${check_device})
endif()

# cost/run.py runs this one.
add_executable(acctwin-engine-benchmark cost/engine.cpp)
set_target_properties(acctwin-engine-benchmark PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(acctwin-engine-benchmark PRIVATE acctwin-core)
