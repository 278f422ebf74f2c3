! Fortran's calls of MPI have their true extents too.
! REQUIRES: fortran
! RUN: rm -rf %t.work && mkdir -p %t.work && cd %t.work
! RUN: env OMPI_FC=acctwin-fortran mpif90 -fauto-compare %s -o %t
! RUN: %{mpirun} %t wrong && %status 1 %{report} | FileCheck %s
! RUN: %{mpirun} %t && %{report} | FileCheck %s --check-prefix=RIGHT
! RIGHT: acctwin: no findings on
program buffers
  use mpi
  implicit none
  real(8), dimension(6, 4) :: a = 0, b = 0, c = 0, d = 0, zeros = 0, other
  integer :: wrong, rank, next, last, row, request, status
  wrong = command_argument_count()
  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  next = mod(rank + 1, 3)
  last = mod(rank + 2, 3)
  call MPI_Type_vector(4, 1, 6, MPI_REAL8, row, status)
  call MPI_Type_commit(row, status)
  !$acc data copyin(a, b, c, d)
  !$acc serial
  a(2 - wrong, 4) = 1
  b(5 - wrong, 1) = 1
  c(1:4 + wrong, 1) = 1
  d(2 - wrong, 3) = 1
  !$acc end serial
  call MPI_Send(a, 24, MPI_REAL8, MPI_PROC_NULL, 0, MPI_COMM_WORLD, status)
  ! CHECK-DAG: .f90:[[#@LINE+1]]: error: {{.*}}'a'{{.*}} [stale-on-host]
  call MPI_Sendrecv(a, 1, row, next, 0, other, 4, MPI_REAL8, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, status)
  ! CHECK-DAG: .f90:[[#@LINE+1]]: error: {{.*}}'b'{{.*}} [stale-on-host]
  call MPI_Allreduce(MPI_IN_PLACE, b, 4, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, status)
  call MPI_Irecv(c, 4, MPI_REAL8, last, 1, MPI_COMM_WORLD, request, status)
  call MPI_Send(zeros, 4, MPI_REAL8, next, 1, MPI_COMM_WORLD, status)
  call MPI_Wait(request, MPI_STATUS_IGNORE, status)
  ! CHECK-DAG: .f90:[[#@LINE+1]]: error: {{.*}}'c'{{.*}} [stale-on-host]
  if (sum(c) /= 0) error stop
  ! CHECK-DAG: .f90:[[#@LINE+1]]: error: {{.*}}'d'{{.*}} [stale-on-host]
  call MPI_Allreduce(d(1, :), other, 4, MPI_REAL8, MPI_SUM, MPI_COMM_WORLD, status)
  !$acc end data
  call MPI_Finalize(status)
end program
! CHECK: acctwin: 4 findings on
