// A run with a finding leaves the golden file alone, even if its status hides
// the finding, or a forked worker had it.
// RUN: rm -rf %t && mkdir %t && cd %t && %acctwin-cc -fauto-compare %s -o run
// RUN: export ACCTWIN_COMPARE=regions,create,silent,exitcode=0
// RUN: ./run && cp pcast_compare.dat trusted
// RUN: ./run bug 2>&1 | FileCheck %s
// RUN: ./run worker 2>&1 | FileCheck %s
// RUN: cmp pcast_compare.dat trusted
// CHECK: warning: the run did not pass its checks, so 'pcast_compare.dat' is unchanged

// RUN: env ACCTWIN_COMPARE=json=report %status 1 ./run worker 2>&1 | grep '1 in forked processes'
// RUN: %status 1 %acctwin report report | grep stale-on-device
#include <sys/wait.h>
#include <unistd.h>

static void scale(int bug) {
  double p[4] = {0};
#pragma acc data copyin(p)
  {
    p[0] = bug;
#pragma acc update device(p) if(!bug)
#pragma acc parallel loop
    for (int i = 0; i < 4; i++)
      p[i] += 1;
  }
}

int main(int argc, char **argv) {
  if (argc > 1 && argv[1][0] == 'w' && !fork()) {
    scale(1);
    _exit(0);
  }
  wait(NULL);
  scale(argc > 1 && argv[1][0] == 'b');
}
