add_subdirectory(library)

# libomptarget opens a driver by the name that only a development package
# installs. Each of these empty libraries has that name, and needs the driver's.
set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/acctwin-gpu)
set(link ${CMAKE_C_COMPILER} -shared -nostdlib -x c /dev/null -x none -w)
foreach(name libcuda.so libhsa-runtime64.so)
  add_custom_command(OUTPUT ${folder}/${name}
    COMMAND ${link} -Wl,-soname,${name}.1 -o ${name}.1
    COMMAND ${link} -Wl,-soname,${name},--no-as-needed ${name}.1 -o ${folder}/${name}
    VERBATIM)
  list(APPEND aliases ${folder}/${name})
endforeach()
add_custom_target(acctwin-driver-aliases ALL DEPENDS ${aliases})

add_library(acctwin-nvtx STATIC nvtx/Annotations.c)
set_target_properties(acctwin-nvtx PROPERTIES
  OUTPUT_NAME nvToolsExt ARCHIVE_OUTPUT_DIRECTORY ${folder}/nvtx)
add_dependencies(acctwin-runtime acctwin-driver-aliases acctwin-nvtx)
