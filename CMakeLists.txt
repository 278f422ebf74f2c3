cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED PROJECT_NAME AND NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  set(CMAKE_C_COMPILER clang-22)
  set(CMAKE_CXX_COMPILER clang++-22)
endif()

project(acctwin VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finds where an OpenACC program's host and device results diverge")

include(cmake/Settings.cmake)
include(cmake/Layers.cmake)

add_subdirectory(include)
add_subdirectory(lib)
if(ACCTWIN_COMPILER)
  add_subdirectory(compiler-pass)
  add_subdirectory(runtime)
endif()
add_subdirectory(tools)
include(cmake/Install.cmake)

# Inside another project, the tests and packages are that project's.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Debian.cmake)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(test)
    add_subdirectory(benchmarks)
  endif()
endif()
