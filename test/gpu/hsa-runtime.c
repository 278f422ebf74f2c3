// What AMD's runtime is asked to do, and what the user is told when it fails.
// REQUIRES: fibers
// RUN: %{stand-in}
// RUN: %acctwin-cc -fauto-compare %{for-hsa} --offload-arch=gfx1100 %s -o twin
//
// RUN: %{run-hsa} ./twin 2>&1 | FileCheck %s --check-prefix=RUNS --implicit-check-not=unexpected
// RUNS: hsa: load a code object on GPU 0
// RUNS: hsa: launch {{.*}} on GPU 0, 3 blocks of 192
// RUNS: no findings on AMD gfx90a (GPU 0, gfx90a)
//
// Each rank takes the next GPU that the program has an image for, and its wavefronts are narrower.
// RUN: %{hsa} PRETEND=1 GPUS=gfx90a,gfx908,gfx1100 SLURM_LOCALID=1 not ./twin 2>&1 \
// RUN:   | FileCheck %s -DIS='on GPU 2, 3 blocks of 96'
// RUN: %{hsa} GPUS=gfx90a,gfx1100 %acctwin info | FileCheck %s -DIS='--offload-arch=gfx1100'
//
// RUN: %{hsa} %status 1 ./twin 2>&1 | FileCheck %s -DIS='the kernel did not run'
// DEFINE: %{fails} = ACC_DEVICE_TYPE=radeon %status 2 ./twin 2>&1 | FileCheck %s
// RUN: %{hsa} GPUS=gfx942 %{fails} -DIS=--offload-arch=gfx942
// RUN: %{hsa} FAIL=hsa_init %{fails} -DIS="ROCm's runtime says: it broke"
// RUN: %{hsa} FAIL=hsa_executable_load_agent_code_object %{fails} -DIS='could not load'
//
// An image with a setting runs only on a GPU that has it.
// RUN: %acctwin-cc --offload-arch=gfx90a:xnack- %s -o twin
// RUN: %{hsa} GPUS=gfx90a:sramecc+:xnack- PRETEND=1 not ./twin 2>&1 | FileCheck %s -DIS='hsa: launch'
// RUN: %{hsa} GPUS=gfx90a:sramecc+:xnack+ %{fails} -DIS='no xnack or sramecc setting'
// CHECK: [[IS]]
int main(void) {
  int total = 0;
#pragma acc parallel loop gang worker num_workers(3) reduction(+ : total)
  for (int j = 0; j < 9; j++)
#pragma acc loop vector reduction(+ : total)
    for (int i = 0; i < 100; i++) total += i;
  return total != 9 * 4950;
}
