// A suppressed read of stale data does not hide another read of it, whose note
// names the region that wrote the data and not a later one that read it.
// RUN: %acctwin-cc -fauto-compare %s -o %t && echo 'stale-on-host * peek' > %t.known
// RUN: env ACCTWIN_COMPARE=suppressions=%t.known %status 1 %t 2>&1 | FileCheck %s
struct { double *heat, *flux; } mesh;
double heat[8], flux[8];

double peek(void) { return mesh.heat[1] + mesh.heat[2]; }

int main(void) {
  mesh.heat = heat, mesh.flux = flux;
#pragma acc enter data copyin(mesh, mesh.heat[0:8], mesh.flux[0:8])
#pragma acc parallel loop present(mesh)
  for (int i = 0; i < 8; i++)
    mesh.heat[i] = i + 1;
#pragma acc parallel loop present(mesh)
  for (int i = 0; i < 8; i++)
    mesh.flux[i] = 2 * mesh.heat[i];
  double sum = peek();
  // CHECK: .c:[[#@LINE+3]]: error: the host reads 'mesh.heat'
  // CHECK: .c:[[#@LINE-8]]: note: {{.*}} was the last to write
  // CHECK: 1 finding (1 suppressed)
  return sum + mesh.heat[1] < 0;
}
