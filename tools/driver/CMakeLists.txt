# The compiler drivers. They read arguments with Clang's own option table, and
# link it statically so that they start without loading libLLVM.

find_library(ACCTWIN_CLANG_OPTIONS libclangOptions.a HINTS ${LLVM_LIBRARY_DIR} REQUIRED)

add_library(acctwin-driver OBJECT
  ClangCommand.cpp CommandLine.cpp Driver.cpp Gpus.cpp OwnFlags.cpp VendorFlags.cpp
  VendorSpellings.cpp ${PROJECT_SOURCE_DIR}/lib/gpu/Drivers.cpp
  ${PROJECT_SOURCE_DIR}/lib/gpu/Survey.cpp ${PROJECT_SOURCE_DIR}/lib/gpu/Toolkits.cpp)
target_include_directories(acctwin-driver SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(acctwin-driver PRIVATE
  ACCTWIN_LLVM_BIN="${LLVM_TOOLS_BINARY_DIR}" ACCTWIN_VERSION="${PROJECT_VERSION}")
target_link_libraries(acctwin-driver PUBLIC ${ACCTWIN_CLANG_OPTIONS} LLVMOption LLVMSupport)
target_link_options(acctwin-driver PUBLIC LINKER:--as-needed LINKER:--gc-sections)

add_executable(acctwin-cc MainC.cpp)
target_link_libraries(acctwin-cc PRIVATE acctwin-driver)

add_executable(acctwin-c++ MainCxx.cpp)
target_link_libraries(acctwin-c++ PRIVATE acctwin-driver)

if(ACCTWIN_FORTRAN)
  add_executable(acctwin-fortran MainFortran.cpp)
  target_link_libraries(acctwin-fortran PRIVATE acctwin-driver)
  add_dependencies(acctwin-fortran acctwin-flang acctwin-fortran-modules acctwin-runtime)
endif()
