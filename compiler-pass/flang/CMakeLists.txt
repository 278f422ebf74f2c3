# The plugin that Flang loads. It links nothing: Flang has every symbol.

file(GLOB flang_sources CONFIGURE_DEPENDS *.cpp)
file(GLOB tree_sources CONFIGURE_DEPENDS tree/*.cpp)
add_library(acctwin-flang MODULE ${flang_sources} ${tree_sources})
set_target_properties(acctwin-flang PROPERTIES PREFIX "")
# MLIR's templates take long to optimise, and little of a compilation's time.
target_compile_options(acctwin-flang PRIVATE -O0)
target_compile_definitions(acctwin-flang PRIVATE FLANG_LITTLE_ENDIAN=1)
target_precompile_headers(acctwin-flang PRIVATE
  <flang/Optimizer/Builder/FIRBuilder.h> <mlir/Dialect/OpenACC/OpenACC.h>
  <mlir/Dialect/SCF/IR/SCF.h> <llvm/Support/JSON.h>)
set_source_files_properties(Dialect.cpp Finish.cpp Plugin.cpp ${tree_sources}
  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
# The headers of Flang's semantics are not valid C++20.
set_source_files_properties(${tree_sources} PROPERTIES COMPILE_OPTIONS -std=c++17)
set_source_files_properties(Plugin.cpp PROPERTIES COMPILE_OPTIONS "-std=c++17;-Wno-c++20-extensions")
add_dependencies(acctwin-flang acctwin-passes)
