! In gdb, a region's frame has its outer variables, each loop's own copies, and
! a name that gives its side. `break=n` stops at the nth finding.
! REQUIRES: fortran, gdb
! RUN: %acctwin-fortran -g -fauto-compare %s -o %t
! RUN: gdb -q -batch %t -ex 'break 17 if j == 3' -ex run -ex continue -ex 'print gain' \
! RUN:   -ex continue -ex 'print gain' -ex 'print j' -ex 'print total(3)' 2>&1 | FileCheck %s --ignore-case
! RUN: env ACCTWIN_COMPARE=break=2 gdb -q -batch %t -ex run 2>&1 | FileCheck %s --check-prefix=SECOND
program sums
  implicit none
  real :: gain(1), total(4)
  integer :: j
  gain = 1; total = 7
  !$acc enter data copyin(gain, total)
  gain = 2
  !$acc parallel loop
  do j = 1, 4
    total(j) = gain(1) * j
  end do
  print *, total(1)
end program
! CHECK: sums_line15_traced
! CHECK: sums_line15_twin
! CHECK: $1 = (2)
! CHECK: sums_line15_kernel
! CHECK: $2 = (1)
! CHECK: $3 = 3
! CHECK: $4 = 7
! SECOND: [stale-on-device]
! SECOND: [stale-on-host]
! SECOND: SIGTRAP
