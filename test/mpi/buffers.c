// MPI reads and writes exactly the bytes that its arguments give, at the ranks that use them.
// RUN: env OMPI_CC=acctwin-cc mpicc -fauto-compare %s -o %t
// RUN: %{mpirun} %t 1 && %status 1 %{report} | FileCheck %s
// RUN: %{mpirun} %t 0 && %{report} | FileCheck %s --check-prefix=RIGHT
// RIGHT: acctwin: no findings on
#include <mpi.h>
#include <stdlib.h>

enum { N = 24 };
static double Zeros[N], Other[N];
static volatile double Sink;

// An array of zeros, in which the device has changed the elements from First up to End.
static double *stale(int First, int End) {
  double *A = calloc(N, sizeof *A);
#pragma acc enter data copyin(A[0:N])
#pragma acc parallel loop present(A[0:N])
  for (int I = 0; I < N; ++I)
    A[I] = I >= First && I < End;
  return A;
}
static double *staleAt(int Index) { return stale(Index, Index + 1); }
#define USE(A, Count) for (int I = 0; I < (Count); ++I) Sink = A[I]

int main(int Count, char **Words) {
  MPI_Init(&Count, &Words);
  // With 1, each call just reaches a stale element. With 0 it just misses it.
  int Wrong = atoi(Words[1]), Rank;
  MPI_Comm World = MPI_COMM_WORLD, Line;
  MPI_Comm_rank(World, &Rank);
  int Next = (Rank + 1) % 3, Last = (Rank + 2) % 3, Counts[] = {1, 2, 3}, Starts[] = {0, 4, 8};
  MPI_Datatype Column, Real = MPI_DOUBLE;
  MPI_Type_vector(4, 1, 6, Real, &Column);
  MPI_Type_commit(&Column);
  MPI_Cart_create(World, 1, (int[]){3}, (int[]){0}, 0, &Line);
  MPI_Request Requests[2];
  double *A;

  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  MPI_Sendrecv(staleAt(19 - Wrong), 1, Column, Next, 0, Other, 4, Real, Last, 0, World, MPI_STATUS_IGNORE);
  MPI_Send(stale(0, N), N, Real, MPI_PROC_NULL, 0, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  MPI_Allreduce(MPI_IN_PLACE, staleAt(4 - Wrong), 4, Real, MPI_SUM, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (rank 1) [stale-on-host]
  MPI_Bcast(staleAt(Rank == 1 ? 4 - Wrong : 0), 4, Real, 1, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (rank 0) [stale-on-host]
  MPI_Scatterv(staleAt(Rank ? 0 : 6 - Wrong), Counts, Starts, Real, Other, Rank + 1, Real, 0, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (rank 2) [stale-on-host]
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, staleAt(6 - Wrong), 2, Real, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  MPI_Alltoall(staleAt(6 - Wrong), 2, Real, Other, 2, Real, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  MPI_Reduce_scatter(staleAt(6 - Wrong), Other, Counts, Real, MPI_SUM, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 1, 2) [stale-on-host]
  MPI_Neighbor_alltoall(staleAt(Wrong || !Rank ? 0 : 2), 1, Real, Other, 1, Real, Line);

  A = staleAt(4 - Wrong);
  MPI_Send_init(A, 4, Real, Next, 1, World, &Requests[0]);
  MPI_Recv_init(Other, 4, Real, Last, 1, World, &Requests[1]);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  MPI_Startall(2, Requests);
  MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  MPI_Request_free(&Requests[0]);
  MPI_Request_free(&Requests[1]);

  // What comes equals what was there.
  A = stale(0, 4 + Wrong);
#pragma acc update device(A[0:1]) async
  MPI_Irecv(A, 4, Real, Last, 2, World, &Requests[0]);
#pragma acc wait
  MPI_Isend(Zeros, 4, Real, Next, 2, World, &Requests[1]);
  MPI_Waitall(2, Requests, MPI_STATUSES_IGNORE);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [stale-on-host]
  USE(A, N);
  A = stale(0, Rank == 0 || Wrong ? 6 : 0);
  MPI_Gather(Zeros, 2, Real, A, 2, Real, 0, World);
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 1, 2) [stale-on-host]
  USE(A, N);

  // The device's memory
  A = stale(0, 0);
#pragma acc parallel loop present(A[0:N]) async
  for (int I = 0; I < N; ++I)
    A[I] = I;
#pragma acc wait if(!Wrong)
#pragma acc host_data use_device(A)
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} (ranks 0-2) [missing-wait]
  MPI_Isend(A, 4, Real, Next, 3, World, &Requests[0]);
  MPI_Recv(Other, 4, Real, Last, 3, World, MPI_STATUS_IGNORE);
#pragma acc exit data delete(A[0:N]) if(Wrong)
  // CHECK-DAG: .c:[[#@LINE+1]]: error: {{.*}} after its mapping ended (ranks 0-2) [not-present]
  MPI_Wait(&Requests[0], MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
// CHECK: acctwin: 13 findings on
