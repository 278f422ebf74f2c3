! Shallow water in a basin, with a wind that the host changes.
module basin
  implicit none
  integer, parameter :: nx = 16, ny = 12
  real(8), allocatable :: height(:, :), flow(:, :), wind(:)
contains
  subroutine push(dt)
    real(8), intent(in) :: dt
    integer :: i, j
    !$acc parallel loop collapse(2) present(height, flow, wind) async(1)
    do j = 1, ny
      do i = 1, nx - 1
        flow(i, j) = flow(i, j) + dt * (height(i, j) - height(i + 1, j) + wind(j))
      end do
    end do
    !$acc parallel loop collapse(2) present(height, flow) async(2) wait(1)
    do j = 1, ny
      do i = 2, nx
        height(i, j) = height(i, j) + dt * (flow(i - 1, j) - flow(i, j))
      end do
    end do
    !$acc wait(2)
  end subroutine

  subroutine measure(volume, fastest)
    real(8), intent(out) :: volume, fastest
    integer :: i, j
    volume = 0
    fastest = 0
    !$acc parallel loop collapse(2) present(height, flow) &
    !$acc reduction(+:volume) reduction(max:fastest)
    do j = 1, ny
      do i = 1, nx
        volume = volume + height(i, j)
        fastest = max(fastest, abs(flow(i, j)))
      end do
    end do
  end subroutine
end module

program ocean
  use basin
  implicit none
  real(8) :: volume, fastest
  integer :: i, j, step
  height = reshape([(1 + 0.1d0 * mod(i, 5), i = 1, nx * ny)], [nx, ny])
  flow = 0.01d0 * height
  wind = [(0.5d0 * j, j = 1, ny)]
  !$acc data copy(height(:, 1:ny)) copyin(flow(:, 1:ny), wind(1:ny))
  do step = 1, 4
    call push(0.1d0)
    call measure(volume, fastest)
    wind = wind + step
    !$acc update device(wind(1:ny))
    !$acc update self(flow(:, 1:ny))
    print '(3es16.8)', volume, fastest, flow(3, ny)
  end do
  !$acc end data
  print '(es16.8)', sum(height**2)
end program
