! A region that calls the pure functions of Flang's runtime is compared and traced.
! UNSUPPORTED: gpu-code
! RUN: %acctwin-fortran -fauto-compare %s -o %t
! RUN: %status 1 %t 2>&1 | FileCheck %s --implicit-check-not=error:
! RUN: %acctwin-fortran -fauto-compare -DCURED %s -o %t
! RUN: %quiet %t
#ifdef CURED
#define CURE(text) text
#else
#define CURE(text)
#endif
module shapes
  type mesh
    real(8), allocatable :: x(:, :)
  end type
contains
  real(8) function spread_of(v)
    !$acc routine seq
    real(8), intent(in) :: v(:)
    real(8) :: work(size(v))
    integer :: k
    CURE(work(1) = 0)
    do k = 2, size(v)
      work(k) = merge(2, 1, work(k - 1) > 1d9) * v(k)
    end do
    spread_of = sum(pack(work(2:), v(2:) > 0)) + maxval(cshift(v, 1))
  end function
end module

program runtime_calls
  use shapes
  implicit none
  integer, parameter :: n = 20
  type(mesh) :: m
  real(8) :: lengths(n), total(1), turn(3, 3)
  character(8) :: names(n)
  integer :: i

  m%x = reshape([(1d0 * i, i = 1, 3 * n)], [3, n])
  turn = 1
  total = 0
  names = ' ab'
  !$acc data copyin(m, m%x)
  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'total'{{.*}} [race]
  !$acc parallel loop CURE(seq)
  do i = 1, n
    total(1) = total(1) + norm2(matmul(turn, m%x(:, i))) + norm2(m%x)
    names(i) = trim(adjustl(names(i))) // 'c'
  end do

  ! CHECK: .F90:[[#@LINE+1]]: error: {{.*}}'work'{{.*}} [uninitialized]
  !$acc parallel loop
  do i = 1, n
    lengths(i) = spread_of(m%x(:, i))
  end do
  !$acc end data
  if (lengths(1) /= 8 .or. names(n) /= 'abc') stop 3
end program
