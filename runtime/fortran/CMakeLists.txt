# The Fortran modules, and the archive that acctwin-fortran links for them.

# Apart from the headers, since gfortran stops at a module file that is Flang's.
set(modules ${PROJECT_BINARY_DIR}/include/flang)
foreach(file mpi.mod acctwin-mpi-routines.inc)
  configure_file(mpi/${file} ${modules}/mpi/module/${file} COPYONLY)
endforeach()
configure_file(mpi/openmpi-mpif.inc ${modules}/mpi/openmpi/mpif.h COPYONLY)
configure_file(openacc_lib.inc ${modules}/openacc_lib.h COPYONLY)
set(compare ${PROJECT_SOURCE_DIR}/include/acctwin_compare.F90)
set(openacc ${CMAKE_CURRENT_SOURCE_DIR}/openacc.f90)
add_custom_command(
  OUTPUT acctwin_compare.o
  BYPRODUCTS ${modules}/acctwin_compare.mod ${modules}/openacc.mod
  COMMAND ${ACCTWIN_FLANG} -O1 -fPIC -module-dir ${modules} -c ${compare} -o acctwin_compare.o
  COMMAND ${ACCTWIN_FLANG} -fsyntax-only -w -module-dir ${modules} ${openacc}
  DEPENDS ${compare} ${openacc}
  VERBATIM)

# In a folder of its own, which comes last, as many programs have their own.
set(nvtx ${CMAKE_CURRENT_SOURCE_DIR}/nvtx.f90)
add_custom_command(
  OUTPUT nvtx.o
  BYPRODUCTS ${modules}/nvtx/nvtx.mod
  COMMAND ${CMAKE_COMMAND} -E make_directory ${modules}/nvtx
  COMMAND ${ACCTWIN_FLANG} -w -fPIC -module-dir ${modules}/nvtx -c ${nvtx} -o nvtx.o
  DEPENDS ${nvtx}
  VERBATIM)

add_library(acctwin-fortran-modules STATIC Routines.c acctwin_compare.o nvtx.o)
set_target_properties(acctwin-fortran-modules PROPERTIES OUTPUT_NAME acctwin-fortran)
target_include_directories(acctwin-fortran-modules SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
