// cuBLAS works on mapped data and on cudaMalloc's, in order with a queue. It needs a real GPU.
#include <assert.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <openacc.h>

int main(void) {
  enum { N = 1 << 20 };
  static double y[N];
  double *x, factor = 2;
  cublasHandle_t handle;
  acc_init(acc_device_nvidia);
  assert(!cublasCreate(&handle) && !cublasSetStream(handle, acc_get_cuda_stream(1)));
  assert(!cudaMalloc((void **)&x, sizeof y));
#pragma acc data copyout(y)
  {
#pragma acc parallel loop deviceptr(x) async(1)
    for (int i = 0; i < N; i++) x[i] = i, y[i] = 1;
#pragma acc host_data use_device(y)
    assert(!cublasDaxpy(handle, N, &factor, x, 1, y, 1));
#pragma acc parallel loop deviceptr(x) async(1)
    for (int i = 0; i < N; i++) y[i] -= x[i];
#pragma acc wait(1)
  }
  for (int i = 0; i < N; i++) assert(y[i] == i + 1);
  return cudaFree(x) || cublasDestroy(handle);
}
