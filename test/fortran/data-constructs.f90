! Every way out of a data construct ends it, and names in it keep their meaning.
! RUN: %acctwin-fortran -fauto-compare %s -o %t && %quiet %t
program jumps
  use openacc
  implicit none
  integer :: a(2), way, shadowed
  class(*), allocatable :: anything
  do way = 1, 5
    call leave(way)
    if (acc_is_present(a) .or. any(a /= way)) error stop 1
  end do

  anything = 7
  shadowed = 1
  !$acc data copy(a)
  select type (anything)
  type is (integer)
    associate (shadowed => anything)
      way = shadowed
    end associate
  end select
  !$acc end data
  if (way /= 7) error stop 2

  !$acc data
  !$acc kernels
  a = 9
  !$acc end kernels
  !$acc end data
  if (any(a /= 9)) error stop 9
contains
  subroutine leave(how)
    integer :: how, once, i
    outer: do once = 1, 1
      !$acc data copyout(a)
      !$acc data present(a)
      do i = 1, 2
        if (i == 1) cycle
        !$acc serial default(present)
        a = how
        !$acc end serial
        if (how == 1) exit outer
      end do
      if (how == 2) return
      if (how == 3) goto 20
      !$acc end data
      if (how == 4) then
        cycle
      end if
      !$acc end data
    end do outer
20  continue
  end subroutine
end program
