! Fortran's own rules for aliases, scalars and fused multiply-add hold.
! RUN: %acctwin-fortran -fauto-compare -fdevice-fma %s -o %t
! RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
! RUN: %acctwin-fortran -fauto-compare -fdevice-fma -DCURED %s -o %t
! RUN: %quiet %t
module steps
contains
  subroutine smooth(n, from, to)
    integer :: n, i
    real(8) :: from(n), to(n)
    ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}} [race]
    !$acc kernels
    do i = 2, n - 1
      to(i) = from(i - 1) + from(i + 1)
    end do
    !$acc end kernels
  end subroutine

  ! Pointers may overlap, so no compiler would share this loop out.
  subroutine shift(from, to)
    real(8), pointer :: from(:), to(:)
    integer :: i
    !$acc kernels
    do i = 1, size(to) - 1
      to(i) = from(i + 1)
    end do
    !$acc end kernels
  end subroutine

  subroutine raise(a)
    !$acc routine vector
    real(8) :: a(4), step
    integer :: i
    !$acc loop vector
    do i = 1, 4
      step = 0.5
      a(i) = a(i) + step
    end do
  end subroutine
end module

program schedules
  use steps
  implicit none
  real(8), target :: u(40), v(40), grid(4, 10)
  real(8), pointer :: p(:)
  integer :: i, k

  u = [(1d0 / (2 * i + 1), i = 1, 40)]
  v = u * u
  !$acc parallel loop
  do i = 1, 40
    v(i) = u(i) * u(i) - v(i)
  end do
  if (all(v == 0)) stop 3

  !$acc parallel loop gang create(k)
  do i = 1, 10
    do k = 1, 4
      grid(k, i) = k
    end do
    call raise(grid(:, i))
  end do
  if (sum(grid) /= 120) stop 4

  p => u
  call shift(p, p)
#ifdef CURED
  call smooth(40, u, v)
#else
  call smooth(40, u, u)
#endif
end program
