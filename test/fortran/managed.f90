! Under managed memory, allocatables need no clauses: in a module, or in a mapped type.
! RUN: rm -rf %t.d && mkdir %t.d
! RUN: %acctwin-fortran -fauto-compare -gpu=managed -module %t.d %s -o %t && %quiet %t
! The constructor that declares the data must run whichever linker is used.
! RUN: %acctwin-fortran -module %t.d -S %s -o - | grep init_array
module tables
  integer, allocatable :: weights(:)
  !$acc declare create(weights)
contains
  integer function weight(i)
    !$acc routine seq
    integer, value :: i
    weight = weights(i)
  end function
end module

program managed
  use tables
  type field
    integer, allocatable :: values(:)
  end type
  type(field) :: f
  !$acc enter data copyin(f)
  allocate (weights(3:6), f%values(3:6))
  !$acc enter data create(f%values)
  do n = 1, 2
    weights = n * [1, 2, 3, 4]
    !$acc parallel loop present(f)
    do i = 3, 6
      f%values(i) = weight(i)
    end do
    if (any(f%values /= weights)) error stop 1
  end do
end program
