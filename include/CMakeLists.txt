# Copies the headers and Fortran sources that users need into the build tree.

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.F90 acctwin/*.h
  nvtx/*.h nvtx/nvtx3/*.h)
foreach(header IN LISTS headers)
  configure_file(${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
