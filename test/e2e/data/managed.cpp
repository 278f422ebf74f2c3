// Under managed memory the heap needs no clauses, and bugs in it are still found.
// RUN: %acctwin-c++ -fauto-compare -gpu=managed %s -o %t && %quiet %t
// RUN: not %t race 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not %t wait 2>&1 | FileCheck %s --check-prefix=WAIT
#include <cassert>
#include <vector>
struct Node {
  Node *next;
  double *values;
};
int main(int count, char **words) {
  char bug = count > 1 ? words[1][0] : 0;
  std::vector<int> pick(16);
  for (int i = 0; i < 16; i++) pick[i] = bug == 'r' ? 0 : 15 - i;
  double *out = new double[16];
  Node *list = new Node{new Node{nullptr, new double[16]}, nullptr};
#pragma acc enter data copyin(out[0 : 16])
  for (int i = 0; i < 16; i++) list->next->values[i] = out[i] = i;

  // RACE: managed.cpp:[[#@LINE+1]]: error: {{.*}}'out{{.*}} [race]
#pragma acc parallel loop async
  for (int i = 0; i < 16; i++) out[pick[i]] += 2 * list->next->values[i];
  if (bug != 'w') {
#pragma acc wait
  }
  // WAIT: managed.cpp:[[#@LINE+1]]: error: {{.*}}'out{{.*}} [missing-wait]
  double first = out[0];
#pragma acc parallel loop present(out[0 : 16])
  for (int i = 0; i < 16; i++) list->next->values[i] = out[i];
  assert(bug || (first == 30 && list->next->values[15] == 15));
}
