# A quick run of the generator of correct programs. Four seeds in a row cover C
# and C++ at -O0 and -O2.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(flags -fauto-compare)
if(ACCTWIN_SANITIZE)
  string(APPEND flags " -fsanitize=${ACCTWIN_SANITIZE}")
endif()
add_test(NAME generated-programs
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py --seeds 0:8 --flags=${flags}
          --bin ${PROJECT_BINARY_DIR}/bin --clang-bin ${LLVM_TOOLS_BINARY_DIR}
          --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)

# And of the generator whose model knows which programs are wrong.
add_test(NAME generated-routes
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run_routes.py --seeds 0:40
          --flags=${flags} --bin ${PROJECT_BINARY_DIR}/bin --clang-bin ${LLVM_TOOLS_BINARY_DIR}
          --keep ${CMAKE_CURRENT_BINARY_DIR}/failures)
