# The OpenACC runtime. Tests link the objects of acctwin-runtime-objects;
# libacctwin.so holds those and the comparison library's.

find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_library(ACCTWIN_LIBOMP omp HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

# std::stable_sort in libstdc++ 12 calls a function that the same header deprecates.
add_compile_options(-Wno-deprecated-declarations)

add_layer(runtime/base USES lib/session)
add_layer(runtime/site USES runtime/base)
add_layer(runtime/device USES runtime/site)
add_layer(runtime/gpu USES runtime/device lib/gpu)
add_layer(runtime/data USES runtime/device)
add_layer(runtime/launch USES runtime/data)
add_layer(runtime/ledger USES runtime/site)
add_layer(runtime/track USES runtime/data runtime/ledger)
add_layer(runtime/host USES runtime/track)
add_layer(runtime/rehearsal USES runtime/base)
add_layer(runtime/mpi USES runtime/host)
add_layer(runtime/library USES runtime/mpi runtime/rehearsal)
add_layer(runtime/twin USES runtime/launch runtime/track)
add_layer(runtime/trace USES runtime/twin)
add_layer(runtime/check USES runtime/library runtime/trace)
add_layer(runtime/api USES runtime/check runtime/gpu)
bundle_layers(acctwin-runtime-objects acctwin-lib-settings)
target_link_libraries(acctwin-runtime-objects INTERFACE ${ACCTWIN_LIBOMP})

set_source_files_properties(gpu/Offload.cpp PROPERTIES
  COMPILE_DEFINITIONS ACCTWIN_LLVM_LIB="${LLVM_LIBRARY_DIR}")
set_source_files_properties(rehearsal/Instruction.cpp PROPERTIES
  COMPILE_DEFINITIONS ACCTWIN_LIBLLVM="${LLVM_LIBRARY_DIR}/$<TARGET_SONAME_FILE_NAME:LLVM>"
  COMPILE_OPTIONS -isystem${LLVM_INCLUDE_DIR})
set_source_files_properties(device/Gangs.cpp device/Team.cpp PROPERTIES
  COMPILE_OPTIONS -fopenmp SKIP_PRECOMPILE_HEADERS ON)
if(ACCTWIN_SANITIZE)
  # Unoptimised, tracing takes minutes in the tests of long runs.
  set_source_files_properties(trace/Tracer.cpp track/HostMemory.cpp PROPERTIES
    COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
endif()

add_library(acctwin-runtime SHARED)
set_target_properties(acctwin-runtime PROPERTIES OUTPUT_NAME acctwin)
target_link_libraries(acctwin-runtime PRIVATE acctwin-runtime-objects acctwin-core)
# Its threads and signal handlers outlive any library that loads it.
target_link_options(acctwin-runtime PRIVATE LINKER:-z,nodelete)
if(NOT ACCTWIN_SANITIZE)
  target_link_options(acctwin-runtime PRIVATE LINKER:-z,defs)
endif()

add_subdirectory(gpu)

if(ACCTWIN_FORTRAN)
  add_subdirectory(fortran)
endif()
