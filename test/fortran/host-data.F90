! `host_data` needs its array to be present, unless that has no elements.
! RUN: %acctwin-fortran -DLENGTH=0 %s -o %t && %t
! RUN: %acctwin-fortran -DLENGTH=1 %s -o %t && not %t 2>&1 | FileCheck %s
program empty
  implicit none
  real, pointer :: a(:, :)
  allocate (a(LENGTH, 2))
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}} [not-present]
  !$acc host_data use_device(a)
  if (size(a) /= 0) error stop
  !$acc end host_data
end program
