! Rain falls through columns of air, and is counted by strength.
module physics
  implicit none
  integer, parameter :: levels = 8, columns = 30
  type state
    real(8), allocatable :: water(:, :), ground(:)
  end type
contains
  subroutine settle(water, fallen, ground)
    !$acc routine seq
    real(8), intent(inout) :: water(levels), ground
    real(8), intent(out) :: fallen(levels)
    fallen = 0.1d0 * water
    water = water - fallen + eoshift(fallen, 1)
    ground = ground + norm2(fallen)
  end subroutine
end module

program rain
  use physics
  implicit none
  type(state) :: air
  real(8) :: fallen(levels), depth(levels, columns), scales(2), column_sum
  integer :: counts(4), c, k, step, bin
  air%water = reshape([(1d0 + mod(7 * k, 11), k = 1, levels * columns)], [levels, columns])
  air%ground = [(0.1d0 * c, c = 1, columns)]
  counts = 1
  scales = [2d0, 3d0]
  !$acc enter data copyin(air)
  !$acc enter data copyin(air%water(:, 1:columns), air%ground(1:columns))
  do step = 1, 3
    !$acc parallel loop gang vector present(air) private(fallen)
    do c = 1, columns
      call settle(air%water(:, c), fallen, air%ground(c))
    end do

    !$acc parallel loop gang present(air) copyout(depth(:, 1:columns)) firstprivate(scales)
    do c = 1, columns
      column_sum = 0
      !$acc loop vector reduction(+:column_sum)
      do k = 1, levels
        column_sum = column_sum + air%water(k, c)
      end do
      depth(1, c) = scales(1) * column_sum
      !$acc loop seq
      do k = 2, levels
        depth(k, c) = depth(k - 1, c) - scales(2) * air%water(k, c)
      end do
    end do

    !$acc parallel loop present(air) copy(counts(1:4))
    do c = 1, columns
      bin = 1 + mod(int(10 * air%ground(c)), 4)
      !$acc atomic update
      counts(bin) = counts(bin) + 1
    end do
    print '(es16.8, 4i4)', sum(depth), counts
  end do
  !$acc exit data copyout(air%ground(1:columns)) delete(air%water)
  !$acc exit data delete(air)
  print '(es16.8)', sum(air%ground)
end program
