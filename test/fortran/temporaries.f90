! Strided arguments, Cray pointers, array intrinsics and array results work in and around regions.
! RUN: %acctwin-fortran -fauto-compare %s -o %t && %quiet %t
program temporaries
  implicit none
  real :: a(4, 2), b(4), weights(3, 2), m(2, 2), norms(4)
  integer :: i
  weights = 1
  m = reshape([0, 1, 1, 0], [2, 2])
  !$acc parallel loop copyout(a, norms)
  do i = 1, 4
    call set(2, a(i, :), weights(2, :), 3.0 * i)
    a(i, :) = matmul(m, a(i, :))
    norms(i) = norm2(a(i, :)) + sum(spread(a(i, :), 1, 2))
  end do
  if (any(a(2, :) /= [8, 6]) .or. norms(2) /= 38) error stop 1

  !$acc data create(b) copy(norms)
  b = doubled(4, norms)
  associate (scratch => norms)
    !$acc parallel loop default(present) private(scratch)
    do i = 1, 4
      scratch(i) = b(i) + 1
      norms(i) = -scratch(i)
    end do
  end associate
  !$acc end data
  call set(2, a(1, :), weights(1, :), 0.0)
  if (norms(2) /= -77 .or. any(a(1, :) /= 0)) error stop 2
  norms = 1
  call sections(2, 4, norms)
contains
  subroutine sections(rows, n, x)
    integer :: rows, n, k
    real :: x(n), whole(n), wide(rows, n), total
    total = 0
    wide = 0
    !$acc data create(whole) copyin(x)
    whole(:) = doubled(n, x)
    wide(1, :) = doubled(n, x)
    !$acc parallel loop present(whole) reduction(+:total)
    do k = 1, n
      total = total + whole(k)
    end do
    !$acc end data
    if (total /= 8 .or. any(wide(1, :) /= 2) .or. any(wide(2, :) /= 0)) error stop 3
  end subroutine

  subroutine set(n, row, factors, x)
    !$acc routine seq
    integer :: n
    real :: row(n), factors(n), x
    real :: first(n)
    pointer (place, first)
    place = loc(row)
    first(1) = factors(1) * x
    row(2) = factors(2) * x * 4 / 3
  end subroutine

  function doubled(n, x, unused) result(y)
    integer :: n, k
    real :: x(n), y(n)
    real, optional :: unused
    !$acc parallel loop present(x) copyout(y)
    do k = 1, n
      y(k) = 2 * x(k)
    end do
  end function
end program
