// A host's write is still found after the program closes the descriptors that
// tell us of written pages, and its own files get their numbers.
// RUN: %acctwin-cc -O1 -fauto-compare=values %s -o %t
// RUN: %status 1 %t 2>&1 | FileCheck %s
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 16, Numbers = 400 };

int main(void) {
  double *u = calloc(N, sizeof *u), sum;
  for (int i = 0; i < N; i++)
    u[i] = 1;
#pragma acc data copyin(u[0:N])
  for (int step = 0; step < 6; step++) {
    if (step == 4) {
      for (int number = 3; number < Numbers; number++)
        close(number), open("/dev/null", O_RDONLY);
      u[N / 2] = 2;
    }
    sum = 0;
    // CHECK: .c:[[#@LINE+1]]: error: {{.*}}(launch 5)
#pragma acc parallel loop reduction(+:sum)
    for (int i = 0; i < N; i++)
      sum += u[i];
  }
  // A child gives up our descriptors, and must keep the program's.
  int status = 0;
  if (!fork()) {
    for (int number = 3; number < Numbers; number++)
      if (fcntl(number, F_GETFD) < 0)
        _exit(1);
    _exit(0);
  }
  wait(&status);
  return status ? 9 : 0;
}
