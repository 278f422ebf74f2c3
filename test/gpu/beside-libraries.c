// Memory from CUDA's or HIP's allocator is the device's own, with a twin, and a library's work is
// ordered with regions and queues. The stand-ins put that work off until something waits for it.
// REQUIRES: fibers
// RUN: %{stand-in} && ln -s libhsa-runtime64.so.1 libamdhip64.so
// RUN: %acctwin-cc -fauto-compare %{for-hsa} %s -o twin && %{run-hsa} %quiet ./twin
// RUN: %{run-hsa} %status 1 ./twin races 2>&1 | FileCheck %s
// RUN: %acctwin-cc %{for-hsa} %s -o plain && %{run-hsa} GPUS=gfx90a,gfx90a ACC_DEVICE_NUM=1 ./plain
// RUN: %if cuda %{ %acctwin-cc -fauto-compare %{for-cuda} %s -o twin && %{run-cuda} %quiet ./twin %}
// RUN: %if cuda %{ %acctwin-cc %{for-cuda} %s -o plain && %{run-cuda} ./plain %}
// RUN: %if cuda %{ %{run-cuda} %status 1 ./plain was freed 2>&1 | FileCheck %s --check-prefix=FREED %}
#include <assert.h>
#include <dlfcn.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 256 };
static int (*allocate)(void *pointer, size_t bytes), (*release)(void *memory);
static int (*start_fill)(int *first, int value, size_t count, void *stream);
static int (*is_busy)(void *stream), (*allocate_managed)(void *pointer, size_t bytes, int flags);

/// Linking the library would need it on the machine that builds this.
static int load(void) {
  int is_cuda = acc_get_device_type() == acc_device_nvidia;
  void *library = dlopen(is_cuda ? "libcuda.so.1" : "libamdhip64.so", RTLD_NOW | RTLD_GLOBAL);
  if (!library) return puts(dlerror()), 0;
  allocate = dlsym(library, is_cuda ? "cuMemAlloc_v2" : "hipMalloc");
  release = dlsym(library, is_cuda ? "cuMemFree_v2" : "hipFree");
  start_fill = dlsym(library, is_cuda ? "cuMemsetD32Async" : "hipMemsetD32Async");
  is_busy = dlsym(library, is_cuda ? "cuStreamQuery" : "hipStreamQuery");
  allocate_managed = is_cuda ? dlsym(library, "cuMemAllocManaged") : NULL;
  return 1;
}

static void use_its_memory(int argc) {
  static int host[N];
  int *first, *second;
  assert(!allocate(&first, sizeof host) && !allocate(&second, sizeof host));
  start_fill(first, 5, N, NULL);
  // CHECK: .c:[[#@LINE+1]]: error: {{.*}}'second'{{.*}} [race]
#pragma acc parallel loop deviceptr(first, second)
  for (int i = 0; i < N; i++) second[argc == 2 ? 0 : i] = first[i] + i;
  acc_memcpy_device(first, second, sizeof host);
  acc_map_data(host, first, sizeof host);
#pragma acc parallel loop present(host)
  for (int i = 0; i < N; i++) host[i] *= 2;
#pragma acc update self(host)
  acc_unmap_data(host);
  assert(argc == 2 || host[N - 1] == 2 * (N + 4));
  release(first), release(second);
  // FREED: is not in the device's memory [not-present]
  if (argc == 3) acc_memcpy_from_device(host, first, sizeof host);

  // The driver may give the same addresses again, for another size and type.
  static double values[N] = {1.5};
  double *again;
  assert(!allocate(&again, sizeof values));
  acc_memcpy_to_device(again, values, sizeof values);
#pragma acc parallel loop deviceptr(again)
  for (int i = 1; i < N; i++) again[i] = i * again[0];
  acc_memcpy_from_device(values, again, sizeof values);
  assert(values[N - 1] == 1.5 * (N - 1));
  release(again);
  acc_compare_all();
}

static void use_managed_memory(void) {
  int *both;
  assert(!allocate_managed(&both, N * sizeof *both, 1));
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < N; i++) both[i] = i + step;
#pragma acc parallel loop
    for (int i = 0; i < N; i++) both[i] *= 2;
    assert(both[N - 1] == 2 * (N - 1 + step));
  }
}

static void share_a_queue(void) {
  static int data[N];
  void *stream = acc_get_cuda_stream(1);
#pragma acc data copy(data)
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++) data[i] = 1;
#pragma acc host_data use_device(data)
    start_fill(data, 7, N / 2, stream);
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++) data[i] += 10;
#pragma acc host_data use_device(data)
    start_fill(data, 3, 1, stream);
#pragma acc wait(1)
    assert(!is_busy(stream));
  }
  assert(data[0] == 3 && data[1] == 17 && data[N - 1] == 11);
}

int main(int argc, char **argv) {
  acc_init(acc_device_default);
  if (!load()) return 77;
  use_its_memory(argc);
  if (allocate_managed) use_managed_memory();
  share_a_queue();
}
