// Each region that no GPU can run gets an error at its line, and the others none.
// RUN: not %acctwin-cc --offload-arch=gfx90a %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='this region'
// RUN: %acctwin-cc %s -o %t && %t
#include <openacc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
static int first(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int value = va_arg(rest, int);
  va_end(rest);
  return value;
}
static _Thread_local int calls;
static void count(void) { calls++; }
static void countOnHost(void) {
  if (acc_on_device(acc_device_host)) calls += rand();
}
#define ROW(name) double name[2000]; name[argc] = 1; a[0] += name[(int)a[0]];
int main(int argc, char **argv) {
  double a[1] = {1};
  long double wide[1] = {1};
  // CHECK: .c:[[#@LINE+1]]: error: this region cannot run on gfx90a: it uses 'long double'
#pragma acc serial
  wide[0] *= 3;
  // CHECK: .c:[[#@LINE+1]]: error: this region {{.*}} calls 'rand', which has no GPU code
#pragma acc serial
  a[0] = rand();
  // CHECK: .c:[[#@LINE+1]]: error: this region {{.*}} uses inline assembly
#pragma acc serial
  __asm__ volatile("nop");
  // CHECK: .c:[[#@LINE+1]]: error: this region {{.*}} variable number of arguments
#pragma acc serial
  a[0] = first(1, argc);
  // CHECK: .c:[[#@LINE+1]]: error: this region {{.*}} a thread-local variable
#pragma acc serial if(argc > 1)
  count();
  // CHECK: .c:[[#@LINE+1]]: error: this region {{.*}} needs 141 KiB of stack in each lane, and the GPU has 124
#pragma acc serial if(argc > 1)
  { a[0] = argc; if (argc > 1) { ROW(b) ROW(c) ROW(d) ROW(e) ROW(f) ROW(g) ROW(h) ROW(i) ROW(j) ROW(k) } }
#pragma acc serial
  a[0] = sizeof wide, countOnHost();
}
