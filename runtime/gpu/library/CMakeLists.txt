# The code that runs on GPUs, as bitcode in lib/acctwin-gpu/. The library is for
# the host's ABI; each target has a file of primitives. No toolkit is needed.

set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/acctwin-gpu)
file(MAKE_DIRECTORY ${folder})

set(unoptimised -Xclang -disable-llvm-passes)

function(add_bitcode source output)
  add_custom_command(OUTPUT ${output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -O2 ${unoptimised}
            -Wall -Wextra -Wno-missing-field-initializers -fno-exceptions -fno-builtin
            -fno-strict-aliasing -fno-math-errno -ffp-contract=off -DACCTWIN_NO_BUILD_NOTE -fPIC ${ARGN}
            -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -MD -MF ${source}.d
            -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output}
    DEPENDS ${source} DEPFILE ${source}.d VERBATIM)
endfunction()

foreach(name Fortran Gang Maths Output Reductions Scratch Services Strings)
  add_bitcode(${name}.cpp ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc -Wno-return-type-c-linkage)
  list(APPEND parts ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
endforeach()
add_custom_command(OUTPUT ${folder}/library.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${folder}/library.bc
  DEPENDS ${parts} VERBATIM)

add_bitcode(Nvptx.cpp ${folder}/nvptx.bc --target=nvptx64-nvidia-cuda -march=sm_70
  -nogpulib -nogpuinc -Xclang -target-feature -Xclang +ptx63)
add_bitcode(Amdgpu.cpp ${folder}/amdgpu.bc --target=amdgcn-amd-amdhsa -nogpulib -nogpuinc
  -Xclang -target-feature -Xclang +wavefrontsize64 -Xclang -mcode-object-version=none)
set(outputs ${folder}/library.bc ${folder}/nvptx.bc ${folder}/amdgpu.bc)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_bitcode(Fibers.cpp ${folder}/fibers.bc)
  # This one is linked after the optimiser has run.
  unset(unoptimised)
  add_bitcode(InStep.cpp ${folder}/in-step.bc)
  list(APPEND outputs ${folder}/fibers.bc ${folder}/in-step.bc)
endif()
add_custom_target(acctwin-gpu-library ALL DEPENDS ${outputs})
