! Spellings that NVIDIA's compiler takes, and Flang does not, draw a warning and work.
! RUN: %acctwin-fortran -fauto-compare %s -o %t 2>&1 | FileCheck %s
! RUN: %quiet %t
program old
  implicit none
  integer :: a(9), total, i

  total = 0
  ! CHECK: .f90:[[#@LINE+2]]: warning: 'do' is read as 'loop'
  ! CHECK: .f90:[[#@LINE+1]]: warning: 'seq independent' is read as 'seq'
  !$acc kernels do seq independent
  do i = 1, 9
    a(i) = i
  end do
  ! CHECK: .f90:[[#@LINE+3]]: warning: 'reduction(-:' is read as 'reduction(+:'
  ! CHECK: .f90:[[#@LINE+2]]: warning: the trailing comma is ignored
  !$acc parallel loop gang(32) vector(64) &
  !$acc& reduction(-:total) pcopyin(a), ! a comment
  do concurrent(i=1:9)
    !$acc cache(a(i))
    total = total - a(i)
  end do
  if (total /= -45) error stop

  !$acc enter data copyin(a)
  !$acc kernels
  a = 2
  !$acc end kernels
  ! CHECK: .f90:[[#@LINE+1]]: warning: the 'if' before the directive is read as its clause
  !$acc if (abs(total) > 0) update host(a)
  !$acc if (total > 0) exit data delete(a)
  !$acc exit data copyout(a)
  if (any(a /= 2)) error stop
end program
