// A bad OMP_NUM_THREADS or too little memory ends the run with status 2 and the cause.
// RUN: %acctwin-cc -O1 -fauto-compare %s -o %t
// RUN: env OMP_NUM_THREADS=abc %status 2 %t 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: env OMP_NUM_THREADS=2,0 %status 2 %t 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: OMP_NUM_THREADS is '{{.*}}', but must be a number

// Blanks and a carriage return do no harm.
// RUN: env OMP_NUM_THREADS= %t 2>&1 | grep 'no findings'
// RUN: sh -c 'OMP_NUM_THREADS=$(printf " 2, 1\r") %t' 2>&1 | grep 'no findings'

// RUN: env OMP_NUM_THREADS=32 %status 2 sh -c 'ulimit -v 800000; %t' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=THREADS
// THREADS: error: cannot start 32 threads with stacks of 64 MiB
// RUN: %status 2 sh -c 'ulimit -v 800000; %t full' 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: error: out of memory under 'ulimit -v 800000'
#include <stdlib.h>

enum { N = 1 << 19 };
double u[N];
void *volatile hoard;

int main(int argc, char **argv) {
  for (size_t size = 1 << 30; argc > 1 && size; size /= 2)
    while ((hoard = malloc(size))) {
    }
#pragma acc parallel loop copy(u)
  for (int i = 0; i < N; i++)
    u[i] += i;
}
