# The comparison library. libacctwin.so and the tools link the objects of
# acctwin-core; libacctwin-compare is those objects alone.

find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_path(ACCTWIN_XXHASH_INCLUDE xxhash.h REQUIRED)
find_path(ACCTWIN_ZSTD_INCLUDE zstd.h REQUIRED)
find_library(ACCTWIN_ZSTD zstd REQUIRED)
# Only a run with findings needs it, so it need not be here yet.
set(ACCTWIN_SYMBOLIZER /usr/lib/llvm-22/bin/llvm-symbolizer CACHE FILEPATH
  "The llvm-symbolizer that programs run to name a finding's callers")

add_library(acctwin-lib-settings INTERFACE)
target_include_directories(acctwin-lib-settings SYSTEM INTERFACE
  ${ACCTWIN_XXHASH_INCLUDE} ${ACCTWIN_ZSTD_INCLUDE})
# xxHash is compiled in, which spares users of the archive a flag.
target_compile_definitions(acctwin-lib-settings INTERFACE
  XXH_INLINE_ALL ACCTWIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(acctwin-lib-settings INTERFACE
  fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ${ACCTWIN_ZSTD})
# Every SIMD path must round as the scalar one does.
add_compile_options(-ffp-contract=off)

add_layer(lib/base)
add_layer(lib/gpu USES lib/base)
add_layer(lib/types USES lib/base)
add_layer(lib/compare USES lib/types)
add_layer(lib/golden USES lib/types)
add_layer(lib/options USES lib/compare)
add_layer(lib/source USES lib/base)
add_layer(lib/cure USES lib/source lib/golden)
add_layer(lib/report USES lib/cure lib/options)
add_layer(lib/session USES lib/report)
set_source_files_properties(report/CallStack.cpp PROPERTIES
  COMPILE_DEFINITIONS ACCTWIN_SYMBOLIZER="${ACCTWIN_SYMBOLIZER}")
bundle_layers(acctwin-core acctwin-lib-settings)

add_library(acctwin-compare SHARED)
add_library(acctwin-compare-static STATIC)
set_target_properties(acctwin-compare-static PROPERTIES OUTPUT_NAME acctwin-compare)
foreach(name compare compare-static)
  add_library(acctwin::${name} ALIAS acctwin-${name})
  set_target_properties(acctwin-${name} PROPERTIES EXPORT_NAME ${name})
  target_link_libraries(acctwin-${name} PRIVATE $<BUILD_INTERFACE:acctwin-core>)
  target_include_directories(acctwin-${name} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
endforeach()
# A project in C or Fortran would not add the last two.
target_link_libraries(acctwin-compare-static INTERFACE "$<INSTALL_INTERFACE:fmt;zstd>" stdc++ m)

include(${PROJECT_SOURCE_DIR}/cmake/package/FortranModule.cmake)
acctwin_add_fortran_module(${PROJECT_SOURCE_DIR}/include)
