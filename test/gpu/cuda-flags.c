// -cuda and -cudalib find the toolkit's headers and libraries. Annotations need no toolkit.
// RUN: rm -rf %t && mkdir -p '%t/a kit/include' '%t/a kit/lib64' && cd %t
// RUN: echo 'int cudaAnswer(void), cublasAnswer(void);' > 'a kit/include/cuda_runtime.h'
// RUN: echo 'int cudaAnswer(void) { return 1; }' | clang -xc -shared - -o 'a kit/lib64/libcudart.so'
// RUN: echo 'int cublasAnswer(void) { return 2; }' | clang -xc -shared - -o 'a kit/lib64/libcublas.so'
// DEFINE: %{cc} = env 'CUDA_HOME=%t/a kit' %acctwin-cc -DKIT
// RUN: %{cc} -cuda -c %s -o main.o 2>&1 | count 0
// RUN: %{cc} -cudalib main.o -o all 2>&1 | count 0
// RUN: %{cc} -cudalib=cuBLAS,nvtx,cufft main.o -o some 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: ./all && ./some
// CHECK: warning: ignoring '-cudalib=cufft': the toolkit has no such library
//
// RUN: env CUDA_HOME=%t %acctwin-cc -cuda -cudalib=nvtx %s -lnvToolsExt -o annotated 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NONE --implicit-check-not=warning
// RUN: ./annotated
// NONE: warning: ignoring '-cuda': CUDA's libraries were not found; set CUDA_HOME
#ifdef KIT
#include <cuda_runtime.h>
int main(void) { return cudaAnswer() + cublasAnswer() != 3; }
#else
// As a Fortran program's own interfaces declare them.
int nvtxRangePushA(const char *text), nvtxRangePop(void);
int main(void) { nvtxRangePushA("all"), nvtxRangePop(); }
#endif
