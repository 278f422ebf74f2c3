! Output happens once; a region that calls Flang's runtime is compared; and
! an assignment that would allocate stops the program.
! RUN: %acctwin-fortran -fauto-compare %s -o %t
! RUN: %t 2>%t.err | FileCheck %s --check-prefix=OUTPUT
! RUN: FileCheck %s --check-prefix=CHECKED < %t.err
! RUN: not --crash %t grow 2>&1 | FileCheck %s --check-prefix=GROW
program statements
  implicit none
  real, allocatable :: a(:), b(:)

  allocate (a(2 + command_argument_count()), b(2), source=7.0)
  ! OUTPUT: value 1.0
  ! OUTPUT-NOT: value
  !$acc serial
  a(1) = modulo(a(1), 3.0)
  print '(a, f4.1)', 'value', a(1)
  !$acc end serial

  ! CHECKED: 3 region launches checked{{$}}
  !$acc serial
  a(1) = sum(pack(b, b > 0))
  !$acc end serial
  if (a(1) /= 14) error stop

  ! GROW: .f90:[[#@LINE+2]]): {{.*}}cannot allocate its left side
  !$acc kernels
  b = a
  !$acc end kernels
end program
