! Under -stdpar a bare `do concurrent` is a region, on managed memory.
! RUN: %acctwin-fortran -fauto-compare -stdpar %s -o %t && %quiet %t
! RUN: %acctwin-fortran -fauto-compare -stdpar -DRACE %s -o %t.race
! RUN: not %t.race 2>&1 | FileCheck %s
program stdpar
  implicit none
  type grid
    integer, allocatable :: cells(:, :)
  end type
  type(grid) :: g
  integer :: i, j, own, total
  allocate (g%cells(4, 3), source=0)
  do concurrent(j=1:3, i=1:4, i /= j) local(own)
    own = twice(i)
    g%cells(i, j) = own
  end do
  total = 0
  do concurrent(j=1:3) reduce(+:total)
    do concurrent(i=1:4) reduce(+:total)
      total = total + g%cells(i, j)
    end do
  end do
  if (total /= 48) error stop 1
  !$acc parallel loop
  do concurrent(i=1:4, i > 2) local(own) reduce(+:total)
    own = i
    total = total + own
  end do
  if (total /= 55) error stop 2
#ifdef RACE
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}} [race]
  do concurrent(i=2:4)
    g%cells(i, 1) = g%cells(i - 1, 1) + 1
  end do
#endif
contains
  pure integer function twice(x)
    integer, intent(in) :: x
    integer :: k, parts(2)
    do concurrent(k=1:2)
      parts(k) = x
    end do
    twice = sum(parts)
  end function
end program
