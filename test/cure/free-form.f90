! REQUIRES: fortran
! RUN: %{mend} %acctwin-fortran | FileCheck %s
program plate
  implicit none
  real :: t(6, 5), work(3), total(5), flow(5)
  integer :: i, j, step
  t = 1; total = 0; flow = 2
  !$acc data copy(t)
  do step = 1, 2
    ! CHECK: + !$acc update device(t(1,1:5))
    do j = 1, 5
      t(1, j) = step + j
    end do
    ! CHECK: private(work)
    !$acc parallel loop gang & ! one column each
    !$acc& present(t)
    do j = 1, 5
      work = t(1, j)
      t(2, j) = t(2, j) + work(2)
    end do
  end do
  !$acc end data
  ! CHECK: + !$acc parallel loop copy(flow)
  !$acc parallel loop copyin(flow)
  do j = 1, 5
    flow(j) = flow(j) * j
  end do
  !$acc parallel loop copy(total)
  do i = 1, 6
    ! CHECK: + !$acc atomic update
    total(1 + i / 3) = total(1 + i / 3) + i
  end do
  print *, sum(t), total, flow
end
