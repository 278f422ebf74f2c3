! The annotations for NVIDIA's profilers. They do nothing, as NVIDIA's do with no
! profiler attached.
module nvtx
  implicit none
contains
  subroutine nvtxStartRange(name, id)
    character(*), intent(in) :: name
    integer, optional, intent(in) :: id
  end subroutine

  subroutine nvtxEndRange()
  end subroutine
end module
