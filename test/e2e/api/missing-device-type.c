// The CPU device stands in, with a warning, for a GPU that is not there.
// RUN: %acctwin-cc %s -o %t && %t 2>&1 | FileCheck %s --implicit-check-not=warning
#include <assert.h>
#include <openacc.h>
int main(void) {
  // CHECK: warning: acc_get_num_devices asks for an NVIDIA device{{.*}}using the CPU device
  assert(acc_get_num_devices(acc_device_nvidia) == 2);
  acc_set_device_type(acc_device_not_host);
  assert(acc_get_device_type() == acc_device_cpu);
  // CHECK: warning: acc_set_device_num asks for an NVIDIA device{{.*}}using the CPU device
  acc_set_device_num(1, acc_device_nvidia);
  assert(acc_get_device_type() == acc_device_nvidia);
  assert(acc_get_device_num(acc_device_nvidia) == 1);
  assert(acc_get_free_memory() > 0);
  // CHECK: warning: {{.*}}.c:[[#@LINE+1]]: 'init' asks for a Radeon device
#pragma acc init device_type(radeon) device_num(0)
  assert(acc_get_device_type() == acc_device_radeon);
  assert(acc_get_device_num(acc_device_cpu) == 0);
  acc_init(acc_device_host);
  assert(acc_get_device_type() == acc_device_host);
}
