// `datalog` says what each clause did, and a stale read points to the clause
// that moved nothing.
// RUN: %acctwin-cc -fauto-compare %s -o %t
// RUN: env ACCTWIN_COMPARE=datalog %status 1 %t 2>&1 | FileCheck %s
// RUN: %status 1 %t 2>&1 | not grep 'note: datalog'
int main(void) {
  int in[4] = {0}, out[4] = {0}, other[2];
  // CHECK: .c:[[#@LINE+2]]: note: datalog: 'in[0:4]' is mapped and sent (16 bytes; references: 0 structured, 1 dynamic)
  // CHECK: .c:[[#@LINE+1]]: note: datalog: 'out[0:4]' is mapped, and not sent
#pragma acc enter data copyin(in) create(out)
  in[0] = 5;
  // CHECK: .c:[[#@LINE+4]]: note: datalog: 'in[0:4]' is already present, so nothing is sent (16 bytes; references: 1 structured, 1 dynamic)
  // CHECK: [stale-on-device]
  // CHECK: .c:[[#@LINE+2]]: note: this 'copyin' sent nothing, as the data was already present from {{.*}}.c:[[#@LINE-4]]
  // CHECK: .c:[[#@LINE+1]]: note: datalog: 'out[0:4]' stays present, so nothing is copied back
#pragma acc parallel loop copyin(in) copyout(out)
  for (int i = 0; i < 4; i++)
    out[i] = in[i] + 1;
  // CHECK: 'other[0:2]' is not present, so nothing is done
  // CHECK: 'in[1:2]' is sent (8 bytes;
#pragma acc update self(other) device(in[1:2]) if_present
  // CHECK: 'out[0:4]' is unmapped, and not copied back
#pragma acc exit data delete(in, out)
  // CHECK: [stale-on-host]
  // CHECK: .c:[[#@LINE-9]]: note: this 'copyout' copied nothing back, as the mapping from {{.*}} had other references
  return out[1] == 7;
}
