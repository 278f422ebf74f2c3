! What NVIDIA's compiler accepts, and Flang's checks refuse, works with a warning.
! RUN: rm -rf %t.d && mkdir %t.d
! RUN: %acctwin-fortran -fauto-compare -module %t.d %s -o %t 2>&1 | FileCheck %s
! RUN: %quiet %t
! RUN: %acctwin-fortran -mp -module %t.d %s -o %t 2>&1 | FileCheck %s
! RUN: %t
! RUN: not %acctwin-fortran -DFORGOTTEN -module %t.d -c %s -o %t.o 2>&1 | FileCheck %s --check-prefix=NONE
module steps
contains
  subroutine bump(x)
    !$acc routine seq
    real :: x
    ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'data' in a routine is ignored
    !$acc data present(x)
    x = x + 1
    !$acc end data
  end subroutine

  subroutine sweep(a, n, spare)
    integer :: n, i, j
    real :: a(n, 2)
    real, optional :: spare(0:n)
    ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'a' is named twice
    !$acc declare present(a, spare, a)
    ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'n' has no clause
    !$acc parallel loop vector default(none)
    do j = 1, 2
      ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'vector' is ignored
      !$acc loop vector
      do i = 1, n
        call bump(a(i, j))
      end do
    end do
  end subroutine

  subroutine adopt(a)
    use, intrinsic :: openacc, only: c_devptr, acc_malloc, acc_map_data
    real :: a(3, 2)
    type(c_devptr) :: memory
    memory = acc_malloc(24)
    call acc_map_data(a, memory, 24)
  end subroutine

  subroutine link()
    type holder
      integer, pointer :: values(:)
    end type
    type(holder) :: box
    integer :: total
    allocate (box%values(2), source=4)
    associate (values => box%values)
      !$acc enter data copyin(values)
      !$acc enter data copyin(box)
      ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'values' is read as the pointer that it stands for
      !$acc enter data attach(values)
    end associate
    !$acc serial present(box) copyout(total)
    total = sum(box%values)
    !$acc end serial
    !$acc exit data delete(box%values, box)
    if (total /= 8) error stop 5
  end subroutine

  subroutine habits()
    ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'iso_c_binding' is used here too
    use openacc
    implicit none
    common /pool/ cells(2, 3)
    ! CHECK-DAG: .F90:[[#@LINE+2]]: warning: 'cells' has its dimensions twice
    ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'acc_get_num_devices' comes from 'openacc'
    integer(c_int) :: cells(2, 3), acc_get_num_devices, i, j
    !$acc parallel loop collapse(2) copyout(cells)
    do j = 1, 3
      ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: this 'loop' is ignored
      !$acc loop
      do i = 1, 2
        cells(i, j) = i * j
      end do
    end do
    if (sum(cells) /= 18 * acc_get_num_devices(acc_device_host)) error stop 3
  end subroutine
end module

program extensions
  use steps
  use nvtx
  implicit none
  include 'openacc_lib.h'
  real :: a(3, 2), b(3)
  real, pointer :: unset(:) => null()
  integer :: i
  call habits
  call link
  call adopt(a)
#ifdef FORGOTTEN
  ! NONE: .F90:[[#@LINE+1]]: 'b' needs a data clause
  !$acc serial default(none)
  b = 0
  !$acc end serial
#endif
  !$acc parallel loop present(a)
  do 10 i = 1, 3
10 a(i, :) = i
  !$acc end parallel loop
  call nvtxStartRange("sweep")
  call sweep(a, 3)
  call nvtxEndRange
  !$acc host_data use_device(a)
  call acc_memcpy_from_device(b, c_devloc(a(1, 2)), 12)
  !$acc end host_data
  if (any(b /= [2, 3, 4])) error stop 4
  call acc_updateout(a)
  ! CHECK-DAG: .F90:[[#@LINE+2]]: warning: '==' on logicals is read as '.eqv.'
  ! CHECK-DAG: .F90:[[#@LINE+1]]: warning: 'allocated' of a pointer is read as 'associated'
  if (acc_is_present(a) == allocated(unset)) error stop 1
  if (sum(a) /= 18) error stop 2
  call acc_unmap_data(a)
end program
