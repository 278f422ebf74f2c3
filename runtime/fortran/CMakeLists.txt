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

# NVIDIA's other modules. Their folder comes last, as many programs have their own.
foreach(name curand nvtx)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${name}.f90)
  add_custom_command(
    OUTPUT ${name}.o
    BYPRODUCTS ${modules}/vendor/${name}.mod
    COMMAND ${CMAKE_COMMAND} -E make_directory ${modules}/vendor
    COMMAND ${ACCTWIN_FLANG} -w -fPIC -module-dir ${modules}/vendor -c ${source} -o ${name}.o
    DEPENDS ${source}
    VERBATIM)
endforeach()

add_library(acctwin-fortran-modules STATIC Generators.c Routines.c acctwin_compare.o curand.o nvtx.o)
set_target_properties(acctwin-fortran-modules PROPERTIES OUTPUT_NAME acctwin-fortran)
target_include_directories(acctwin-fortran-modules SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_include_directories(acctwin-fortran-modules PRIVATE ${PROJECT_SOURCE_DIR})
