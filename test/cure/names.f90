! Findings spell a variable as it can be written at their place.
! REQUIRES: fortran
! RUN: %acctwin-fortran -fauto-compare %s -o %t && %status 1 %t 2>&1 | FileCheck %s
program names
  implicit none
  type tile
    real, allocatable :: w(:)
  end type
  type(tile) :: tiles(2)
  real :: pressure(3, 3) = 0
  integer :: l = 1, i
  allocate (tiles(2)%w(4), source=1.)
  ! CHECK: note: 'tiles(l+1)%w(1:4)' was mapped here with no values
  !$acc data copyin(tiles, pressure) create(tiles(l + 1)%w)
  !$acc parallel loop
  do i = 1, 3
    pressure(i, 1) = i
    tiles(2)%w(i) = tiles(2)%w(i) + 1
  end do
  call peek(pressure)
  !$acc end data
contains
  subroutine peek(p)
    real :: p(:, :)
    ! CHECK: [[#@LINE+2]]: error: the host reads 'p', which the device wrote as 'pressure'
    ! CHECK: note: add 'update self(p)'
    print *, p(1, 1)
  end subroutine
end program
