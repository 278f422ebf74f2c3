# The OpenACC runtime. Tests link the objects of acctwin-runtime-objects;
# libacctwin.so holds those and the comparison library's.

find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_library(ACCTWIN_LIBOMP omp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(acctwin-runtime-objects OBJECT ${sources})
precompile_common_headers(acctwin-runtime-objects)
target_link_libraries(acctwin-runtime-objects PUBLIC acctwin-lib-settings ${ACCTWIN_LIBOMP})
# std::stable_sort in libstdc++ 12 calls a function that the same header deprecates.
target_compile_options(acctwin-runtime-objects PRIVATE -Wno-deprecated-declarations)
set_source_files_properties(gpu/Offload.cpp PROPERTIES
  COMPILE_DEFINITIONS ACCTWIN_LLVM_LIB="${LLVM_LIBRARY_DIR}")
set_source_files_properties(device/Gangs.cpp PROPERTIES
  COMPILE_OPTIONS -fopenmp SKIP_PRECOMPILE_HEADERS ON)
if(ACCTWIN_SANITIZE)
  # Unoptimised, tracing takes minutes in the tests of long runs.
  set_source_files_properties(cause/Tracer.cpp cause/HostWatch.cpp PROPERTIES
    COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_library(acctwin-runtime SHARED)
set_target_properties(acctwin-runtime PROPERTIES OUTPUT_NAME acctwin)
target_link_libraries(acctwin-runtime PRIVATE acctwin-runtime-objects acctwin-core)
# Its threads and signal handlers outlive any library that loads it.
target_link_options(acctwin-runtime PRIVATE LINKER:-z,nodelete)

add_subdirectory(gpu)

if(ACCTWIN_FORTRAN)
  add_subdirectory(fortran)
endif()
