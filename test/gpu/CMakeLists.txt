# The stand-ins for NVIDIA's driver and AMD's runtime, and the end-to-end tests on GPU images.

if(NOT ACCTWIN_COMPILER OR ACCTWIN_SANITIZE)
  return()
endif()

function(add_stand_in maker name)
  add_library(acctwin-stand-in-${maker} SHARED Inputs/stand-in-${maker}.cpp)
  set_target_properties(acctwin-stand-in-${maker} PROPERTIES
    OUTPUT_NAME ${name} SOVERSION 1 CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
add_stand_in(cuda cuda)
add_stand_in(hsa hsa-runtime64)

set(tests ${PROJECT_BINARY_DIR}/test)
add_test(NAME lit-e2e-gpus
  COMMAND ${ACCTWIN_LIT} --succinct --verbose --no-progress-bar
          --param=gpus=fibers,sm_90,gfx90a --param=output=gpus ${tests}/e2e)
# Each test also runs with its lanes in step, as the code of one of these GPUs.
set(shard 0)
foreach(gpu gfx90a gfx1100 sm_90)
  math(EXPR shard "${shard} + 1")
  add_test(NAME lit-e2e-in-step-${gpu}
    COMMAND ${ACCTWIN_LIT} --succinct --verbose --no-progress-bar
            --order=lexical --num-shards=3 --run-shard=${shard}
            --param=gpus=fibers-${gpu} --param=output=${gpu} ${tests}/e2e)
endforeach()
add_test(NAME no-host-access
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/Inputs/no-host-access
          ${CMAKE_CURRENT_BINARY_DIR} ${tests}/gpus/e2e)
set_tests_properties(lit-e2e-gpus PROPERTIES FIXTURES_SETUP gpu-programs)
set_tests_properties(no-host-access PROPERTIES
  FIXTURES_REQUIRED gpu-programs SKIP_RETURN_CODE 77)
