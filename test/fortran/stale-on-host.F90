! A host read of what only the device has is found, in Flang's runtime too, on any section.
! RUN: %acctwin-fortran -fauto-compare %s -o %t
! RUN: %status 1 %t 2>&1 >/dev/null | FileCheck %s --implicit-check-not=error:
! RUN: %acctwin-fortran -fauto-compare -DCURED %s -o %t
! RUN: %quiet %t
program stale
  implicit none
  real, allocatable :: a(:), b(:), c(:), d(:), copy(:, :)
  real, dimension(5, 5) :: row, masked, assigned, passed
  logical :: edge(5, 5) = .true.
  type grid
    real, allocatable :: u(:)
  end type
  type(grid) :: g, h
  character(40) :: text = '0 0 0 0'

  allocate (a(0:3), b(4), c(4), d(4), g%u(4), source=0.0)
  row = 0; masked = 0; assigned = 0; passed = 0
  edge(2:4, 2:4) = .false.
  !$acc data copyin(a, b, c, d, g, g%u, row, masked, assigned, passed)
  !$acc kernels
  a = 1
  b = 2
  c = 3
  d = 4
  g%u(2) = 9
  row(2:4, 2:4) = 5
  masked(2:4, 2:4) = 6
  assigned(2:4, 2:4) = 7
  passed(2:4, 2:4) = 8
  !$acc end kernels

  ! These use only current values.
  print *, row(1, :), row(5:1:-4, 3), sum(masked, mask=edge), maxval(row(:, 5))
  copy = assigned
  print *, copy(1, :)
  call outer(passed(3, :))
  h = g
  print *, h%u(1)
#ifdef CURED
  !$acc update self(a, b, row, masked, assigned, passed, g%u)
  h = g
  copy = assigned
#endif
  ! CHECK: .F90:[[#@LINE+2]]: error: {{.*}}'a'{{.*}} [stale-on-host]
  ! CHECK: note: a(2) is newer on the device
  print *, a(2)
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'b'{{.*}} [stale-on-host]
  print *, b
  ! CHECK: .F90:[[#@LINE+2]]: error: {{.*}}'row'{{.*}} [stale-on-host]
  ! CHECK: note: row(3,2) is newer on the device
  print *, row(3, :)
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'masked'{{.*}} [stale-on-host]
  print *, norm2(masked(4, :))
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'assigned'{{.*}} [stale-on-host]
  print *, copy(2, 2)
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'g%u'{{.*}} [stale-on-host]
  print *, h%u(2)
  call inner(passed(3, :))
  ! What the host has since overwritten is its own.
  read (text, *) c
  call random_number(d)
  print *, c, d
  !$acc end data
end program

subroutine outer(line)
  real :: line(5)
  print *, line(1)
end subroutine

subroutine inner(line)
  real :: line(5)
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'passed'{{.*}} [stale-on-host]
  print *, line(2)
end subroutine
