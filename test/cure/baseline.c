// A baseline accepts old findings, outlives edits, and hides no new finding,
// even in the same region.
// RUN: %{setup} && cp %s a.c && %acctwin-cc -g -fauto-compare a.c -o old
// RUN: env ACCTWIN_COMPARE=json=run.json %status 1 ./old 2>&1 | FileCheck %s --check-prefix=STACK
// RUN: %status 1 %acctwin report --suppressions known.txt --html page.html run.json
// RUN: FileCheck %s --check-prefix=KNOWN < known.txt
// RUN: FileCheck %s --check-prefix=HTML < page.html
// KNOWN: stale-on-device rate scale
// KNOWN: stale-on-host out main
// HTML: <li><code>scale</code>{{.*}}<li><code>step</code>{{.*}}<li><code>main</code>

// RUN: sed 1G %s > a.c && %acctwin-cc -fauto-compare a.c -o moved
// RUN: env ACCTWIN_COMPARE=suppressions=known.txt ./moved 2>&1 | FileCheck %s --check-prefix=QUIET
// QUIET-NOT: error
// QUIET: no findings (2 suppressed)

// RUN: %acctwin-cc -fauto-compare -DRACE a.c -o new
// RUN: env ACCTWIN_COMPARE=suppressions=known.txt %status 1 ./new 2>&1 | FileCheck %s --check-prefix=NEW
// NEW: race on 'count'
// NEW: 1 finding (2 suppressed)

// A line may name a caller. Files from other systems work, and idle lines are listed.
// RUN: printf '\357\273\277Stale-On-Device  r* step # why\r\n* out a.c\r\nrace * solve\r\n' > typed.txt
// RUN: env ACCTWIN_COMPARE=suppressions=typed.txt ./old 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE: typed.txt:3: note: unused suppression: race * solve
// IDLE-NEXT: no findings (2 suppressed)
// RUN: echo 'stale rate scale' > bad.txt
// RUN: env ACCTWIN_COMPARE=suppressions=bad.txt %status 2 ./old 2>&1 | grep "bad.txt:1: 'stale' is no kind"
double rate[1] = {1}, out[8];
int count[1];

void scale(void) {
  // STACK: a.c:[[#@LINE+2]]: error: {{.*}}'rate'
  // STACK: {{^}} in scale at {{.*}}a.c:[[#@LINE+1]]
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) {
    out[i] = rate[0];
#ifdef RACE
    count[0]++;
#endif
  }
}

// STACK-NEXT: called from step at {{.*}}a.c:[[#@LINE+1]]
void step(void) { scale(); }

int main(void) {
#pragma acc enter data copyin(rate, out)
  rate[0] = 2;
  // STACK-NEXT: called from main at {{.*}}a.c:[[#@LINE+1]]
  step();
  return out[0] == 7;
}
