// What NVIDIA's driver is asked to do, and what the user is told when it fails.
// REQUIRES: cuda, fibers
// RUN: %{stand-in}
// RUN: %acctwin-cc --offload-arch=sm_80,sm_90 %s -o plain
// RUN: %acctwin-cc --offload-arch=sm_90 -fauto-compare %s -o twin
//
// RUN: %{cuda} PRETEND=1 ./plain 2>&1 | FileCheck %s --check-prefix=RUNS --implicit-check-not=cuda:
// RUNS: cuda: load a cubin on GPU 0
// RUNS: cuda: launch {{.*}} on GPU 0, 1 blocks of 128
// RUNS: cuda: launch {{.*}} on GPU 0, 1 blocks of 1{{$}}
// RUNS: 1 NVIDIA Stand-in A (GPU 0, sm_90), a device pointer
//
// Each rank takes the next GPU that the program has an image for.
// RUN: %{cuda} PRETEND=1 GPUS=90,75,86 SLURM_LOCALID=3 ./plain 2>&1 | FileCheck %s --check-prefix=THIRD
// RUN: %{cuda} PRETEND=1 GPUS=90,75,86 ACC_DEVICE_NUM=1 ./plain 2>&1 | FileCheck %s --check-prefix=THIRD
// THIRD: launch {{.*}} on GPU 2
// THIRD: 2 NVIDIA Stand-in C (GPU 1, sm_86)
//
// RUN: %{cuda} %status 1 ./twin 2>&1 | FileCheck %s --check-prefix=IDLE --implicit-check-not=error:
// RUN: %{cuda} %status 1 ./plain 2>&1 | FileCheck %s --check-prefix=IDLE
// RUN: %{cuda} PRETEND=1 %status 1 ./twin 2>&1 | FileCheck %s -DIS="'a' differs between host and device"
// RUN: %{cuda} PRETEND=1 %status 1 ./twin 2>&1 | FileCheck %s -DIS="rounding does not explain it"
//
// RUN: %{cuda} GPUS=80 ./twin 2>&1 | FileCheck %s --check-prefix=CPU -DIS=--offload-arch=sm_80
// RUN: %{cuda} FAIL=cuInit ./twin 2>&1 | FileCheck %s --check-prefix=CPU -DIS='no CUDA-capable device'
// RUN: %{cuda} OMP_TARGET_OFFLOAD=disabled ./twin 2>&1 | FileCheck %s --check-prefix=CPU -DIS=OMP_TARGET_OFFLOAD
// CPU: warning: regions will run on the CPU device, not on a GPU: {{.*}}[[IS]]
// CPU: no findings on CPU device
// RUN: %{cuda} ACC_DEVICE_TYPE=cpu ./twin 2>&1 | FileCheck %s -DIS='no findings' --implicit-check-not=warning
//
// DEFINE: %{fails} = PRETEND=1 %status 2 ./twin 2>&1 | FileCheck %s
// RUN: %{cuda} GPUS=80 ACC_DEVICE_TYPE=nvidia %{fails} -DIS=--offload-arch=sm_80
// RUN: %{cuda} ACC_DEVICE_NUM=1 %{fails} -DIS="ACC_DEVICE_NUM is '1'"
// RUN: %{cuda} FAIL=cuModuleLoadDataEx %{fails} -DIS="could not load the program's GPU image"
// RUN: %{cuda} FAIL=cuMemcpyHtoDAsync_v2 %{fails} -DIS='bytes to the Stand-in A (GPU 0, sm_90) failed'
// RUN: %{cuda} FAIL=cuLaunchKernel %{fails} --check-prefix=FAULT
// RUN: %{cuda} FAIL=cuStreamSynchronize %{fails} --check-prefix=FAULT
// CHECK: [[IS]]
#include <openacc.h>
#include <stdio.h>
int main(void) {
  int a[100] = {0}, is_on_device = 0;
#pragma acc data copy(a)
  {
    // IDLE: .c:[[#@LINE+2]]: error: {{.*}}the kernel did not run{{.*}} [not-run]
    // FAULT: .c:[[#@LINE+1]]: the kernel failed on the Stand-in A {{.*}}ACC_DEVICE_TYPE=cpu
#pragma acc parallel loop
    for (int i = 0; i < 100; i++) a[i] = i;
#pragma acc serial async
    a[0] = 0;
#pragma acc wait
#pragma acc host_data use_device(a)
    is_on_device = (unsigned long)a >> 44 == 2;
  }
  int number = acc_get_device_num(acc_device_current);
  printf("%d %s %s, a %s pointer\n", acc_get_num_devices(acc_device_nvidia),
         acc_get_property_string(number, acc_device_current, acc_property_vendor),
         acc_get_property_string(number, acc_device_current, acc_property_name),
         is_on_device ? "device" : "host");
}
