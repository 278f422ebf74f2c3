! An automatic array may be larger than the stack, and ends with its procedure.
! RUN: %acctwin-fortran -O2 %s -o %t && sh -c 'ulimit -s 2048 && %t'
! RUN: %acctwin-fortran -fauto-compare %s -o %t && sh -c 'ulimit -s 2048 && %quiet %t'
! RUN: %acctwin-fortran -fauto-compare -DKEEP %s -o %t && not %t 2>&1 | FileCheck %s
program automatic
  implicit none
  integer :: turn
  integer, pointer :: last(:)

  do turn = 1, 2
    call fill(1000000)
#ifdef KEEP
    ! CHECK: .F90:[[#@LINE+1]]: error: '{{.*}}' is copied back to host memory that has left the stack
    !$acc exit data copyout(last)
#endif
    call fill(10)
  end do
contains
  subroutine fill(n)
    integer, intent(in) :: n
    integer, target :: work(n)
    integer :: i

    !$acc enter data create(work)
    !$acc parallel loop default(present)
    do i = 1, n
      work(i) = i
    end do
    !$acc update self(work)
    if (work(n) /= n) error stop
    last => work
#ifndef KEEP
    !$acc exit data delete(work)
#endif
  end subroutine
end program
