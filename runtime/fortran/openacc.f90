! The OpenACC 3.3 runtime routines, and acctwin's compare calls.
!
! Most are those of <openacc.h>. One that takes data, or a size of any integer
! kind, gets descriptors, which Routines.c reads.
module openacc
  use, intrinsic :: iso_c_binding, only: c_char, c_int, c_int64_t, c_intptr_t, c_ptr, c_size_t
  use acctwin_compare, only: pcast_compare, pgi_compare
  implicit none
  private :: c_char, c_int, c_int64_t, c_intptr_t, c_ptr, c_size_t

  integer, parameter :: openacc_version = 202211
  integer, parameter :: acc_device_kind = c_int, acc_handle_kind = c_int
  integer, parameter :: acc_device_property_kind = c_int, acc_device_property = c_int

  integer(acc_device_kind), parameter :: &
    acc_device_none = 0, acc_device_default = 1, acc_device_host = 2, &
    acc_device_not_host = 3, acc_device_nvidia = 4, acc_device_radeon = 5, &
    acc_device_current = 10, acc_device_cpu = 11, acc_device_multicore = acc_device_cpu

  integer(acc_device_property_kind), parameter :: &
    acc_property_memory = 1, acc_property_free_memory = 2, &
    acc_property_shared_memory_support = 3, acc_property_name = int(z'10001'), &
    acc_property_vendor = int(z'10002'), acc_property_driver = int(z'10003')

  integer(acc_handle_kind), parameter :: &
    acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3

  ! NVIDIA's type for a device address. It and c_ptr may be assigned to each
  ! other, and a routine that takes a device address takes either.
  type, bind(c) :: c_devptr
    type(c_ptr) :: cptr
  end type
  interface assignment(=)
    pure subroutine to_devptr(to, from) bind(c, name='__acctwin_fortran_to_devptr')
      import
      type(c_devptr), intent(out) :: to
      type(c_ptr), intent(in) :: from
    end subroutine
    pure subroutine from_devptr(to, from) bind(c, name='__acctwin_fortran_from_devptr')
      import
      type(c_ptr), intent(out) :: to
      type(c_devptr), intent(in) :: from
    end subroutine
  end interface
  private :: to_devptr, from_devptr
  interface
    pure type(c_devptr) function c_devloc(x) bind(c, name='__acctwin_fortran_devloc')
      import
      type(*), intent(in) :: x(..)
    end function
  end interface

  abstract interface
    subroutine on_type(dev_type) bind(c)
      import
      integer(c_int), value :: dev_type
    end subroutine
    subroutine on_device(dev_num, dev_type) bind(c)
      import
      integer(c_int), value :: dev_num, dev_type
    end subroutine
    integer(c_int) function of_type(dev_type) bind(c)
      import
      integer(c_int), value :: dev_type
    end function
    integer(c_int) function current() bind(c)
      import
    end function
    subroutine on_all() bind(c)
      import
    end subroutine
    subroutine on_queue(wait_arg) bind(c)
      import
      integer(c_int), value :: wait_arg
    end subroutine
    subroutine from_queue(async_arg) bind(c)
      import
      integer(c_int), value :: async_arg
    end subroutine
    subroutine on_data(data_arg, bytes) bind(c)
      import
      type(*) :: data_arg(..)
      integer, optional, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end subroutine
    subroutine on_data_async(data_arg, bytes, async_arg) bind(c)
      import
      type(*) :: data_arg(..)
      integer, optional, intent(in) :: bytes(..), async_arg(..)
      !dir$ ignore_tkr(k) bytes, async_arg
    end subroutine
    subroutine on_pointer(ptr_addr) bind(c)
      import
      type(*) :: ptr_addr(..)
    end subroutine
    subroutine on_pointer_async(ptr_addr, async_arg) bind(c)
      import
      type(*) :: ptr_addr(..)
      integer(c_int), value :: async_arg
    end subroutine
  end interface
  private :: on_type, on_device, of_type, current, on_all, on_queue, from_queue
  private :: on_data, on_data_async, on_pointer, on_pointer_async

  ! Devices.
  procedure(on_type), bind(c) :: acc_set_device_type, acc_init, acc_shutdown
  procedure(on_device), bind(c) :: acc_set_device_num, acc_init_device, acc_shutdown_device
  procedure(of_type), bind(c) :: acc_get_num_devices, acc_get_device_num
  procedure(current), bind(c) :: acc_get_device_type
  interface
    pure logical(c_int) function acc_on_device(dev_type) bind(c)
      import
      integer(c_int), value :: dev_type
    end function
    integer(c_size_t) function acc_get_property(dev_num, dev_type, property) bind(c)
      import
      integer(c_int), value :: dev_num, dev_type, property
    end function
    subroutine acc_get_property_string(dev_num, dev_type, property, string) &
      bind(c, name='__acctwin_fortran_get_property_string')
      import
      integer(c_int), value :: dev_num, dev_type, property
      character(*, c_char), intent(out) :: string
    end subroutine
  end interface

  ! Queues.
  procedure(current), bind(c) :: acc_get_default_async
  procedure(from_queue), bind(c) :: acc_set_default_async, acc_wait_all_async
  procedure(on_queue), bind(c) :: acc_wait, acc_async_wait
  procedure(on_all), bind(c) :: acc_wait_all, acc_async_wait_all
  interface
    logical(c_int) function acc_async_test(wait_arg) bind(c)
      import
      integer(c_int), value :: wait_arg
    end function
    logical(c_int) function acc_async_test_device(wait_arg, dev_num) bind(c)
      import
      integer(c_int), value :: wait_arg, dev_num
    end function
    logical(c_int) function acc_async_test_all() bind(c)
      import
    end function
    logical(c_int) function acc_async_test_all_device(dev_num) bind(c)
      import
      integer(c_int), value :: dev_num
    end function
    subroutine acc_wait_device(wait_arg, dev_num) bind(c)
      import
      integer(c_int), value :: wait_arg, dev_num
    end subroutine
    subroutine acc_wait_async(wait_arg, async_arg) bind(c)
      import
      integer(c_int), value :: wait_arg, async_arg
    end subroutine
    subroutine acc_wait_device_async(wait_arg, async_arg, dev_num) bind(c)
      import
      integer(c_int), value :: wait_arg, async_arg, dev_num
    end subroutine
    subroutine acc_wait_all_device(dev_num) bind(c)
      import
      integer(c_int), value :: dev_num
    end subroutine
    subroutine acc_wait_all_device_async(async_arg, dev_num) bind(c)
      import
      integer(c_int), value :: async_arg, dev_num
    end subroutine
    integer(c_int) function acc_wait_any(count, wait_arg) &
      bind(c, name='__acctwin_fortran_wait_any')
      import
      integer(c_int), value :: count
      integer(c_int) :: wait_arg(*)
    end function
    integer(c_int) function acc_wait_any_device(count, wait_arg, dev_num) &
      bind(c, name='__acctwin_fortran_wait_any_device')
      import
      integer(c_int), value :: count, dev_num
      integer(c_int) :: wait_arg(*)
    end function
  end interface

  ! Data. With no size, it is the whole of the argument.
  procedure(on_data), bind(c, name='__acctwin_fortran_copyin') :: acc_copyin
  procedure(on_data), bind(c, name='__acctwin_fortran_create') :: acc_create
  procedure(on_data), bind(c, name='__acctwin_fortran_copyout') :: acc_copyout
  procedure(on_data), bind(c, name='__acctwin_fortran_copyout_finalize') :: acc_copyout_finalize
  procedure(on_data), bind(c, name='__acctwin_fortran_delete') :: acc_delete
  procedure(on_data), bind(c, name='__acctwin_fortran_delete_finalize') :: acc_delete_finalize
  procedure(on_data), bind(c, name='__acctwin_fortran_update_device') :: acc_update_device
  procedure(on_data), bind(c, name='__acctwin_fortran_update_self') :: acc_update_self
  procedure(on_data_async), bind(c, name='__acctwin_fortran_copyin_async') :: acc_copyin_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_create_async') :: acc_create_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_copyout_async') :: acc_copyout_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_copyout_finalize_async') :: &
    acc_copyout_finalize_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_delete_async') :: acc_delete_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_delete_finalize_async') :: &
    acc_delete_finalize_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_update_device_async') :: &
    acc_update_device_async
  procedure(on_data_async), bind(c, name='__acctwin_fortran_update_self_async') :: &
    acc_update_self_async
  interface acc_pcopyin
    procedure acc_copyin
  end interface
  interface acc_present_or_copyin
    procedure acc_copyin
  end interface
  interface acc_pcreate
    procedure acc_create
  end interface
  interface acc_present_or_create
    procedure acc_create
  end interface
  interface
    logical(c_int) function acc_is_present(data_arg, bytes) &
      bind(c, name='__acctwin_fortran_is_present')
      import
      type(*) :: data_arg(..)
      integer, optional, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end function
    type(c_ptr) function acc_deviceptr(data_arg) bind(c, name='__acctwin_fortran_deviceptr')
      import
      type(*) :: data_arg(..)
    end function
    subroutine acc_unmap_data(data_arg) bind(c, name='__acctwin_fortran_unmap_data')
      import
      type(*) :: data_arg(..)
    end subroutine
    subroutine acc_map_data(data_arg, data_dev, bytes) bind(c, name='__acctwin_fortran_map_data')
      import
      type(*) :: data_arg(..)
      type(*) :: data_dev(..)
      integer, optional, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end subroutine
    type(c_ptr) function acc_malloc(bytes) bind(c, name='__acctwin_fortran_malloc')
      import
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end function
    subroutine acc_free(data_dev) bind(c, name='__acctwin_fortran_free')
      import
      type(*) :: data_dev(..)
    end subroutine
    type(c_ptr) function acc_hostptr(data_dev) bind(c, name='__acctwin_fortran_hostptr')
      import
      type(*) :: data_dev(..)
    end function
    subroutine acc_memcpy_to_device(data_dev_dest, data_host_src, bytes) &
      bind(c, name='__acctwin_fortran_memcpy_to_device')
      import
      type(*) :: data_dev_dest(..)
      type(*) :: data_host_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end subroutine
    subroutine acc_memcpy_from_device(data_host_dest, data_dev_src, bytes) &
      bind(c, name='__acctwin_fortran_memcpy_from_device')
      import
      type(*) :: data_host_dest(..)
      type(*) :: data_dev_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end subroutine
    subroutine acc_memcpy_device(data_dev_dest, data_dev_src, bytes) &
      bind(c, name='__acctwin_fortran_memcpy_device')
      import
      type(*) :: data_dev_dest(..), data_dev_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
    end subroutine
    subroutine acc_memcpy_d2d(data_arg_dest, data_arg_src, bytes, dev_num_dest, &
      dev_num_src) bind(c, name='__acctwin_fortran_memcpy_d2d')
      import
      type(*) :: data_arg_dest(..), data_arg_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
      integer(c_int), value :: dev_num_dest, dev_num_src
    end subroutine
    subroutine acc_memcpy_to_device_async(data_dev_dest, data_host_src, bytes, async_arg) &
      bind(c, name='__acctwin_fortran_memcpy_to_device_async')
      import
      type(*) :: data_dev_dest(..)
      type(*) :: data_host_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_from_device_async(data_host_dest, data_dev_src, bytes, async_arg) &
      bind(c, name='__acctwin_fortran_memcpy_from_device_async')
      import
      type(*) :: data_host_dest(..)
      type(*) :: data_dev_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_device_async(data_dev_dest, data_dev_src, bytes, async_arg) &
      bind(c, name='__acctwin_fortran_memcpy_device_async')
      import
      type(*) :: data_dev_dest(..), data_dev_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
      integer(c_int), value :: async_arg
    end subroutine
    subroutine acc_memcpy_d2d_async(data_arg_dest, data_arg_src, bytes, dev_num_dest, &
      dev_num_src, async_arg) bind(c, name='__acctwin_fortran_memcpy_d2d_async')
      import
      type(*) :: data_arg_dest(..), data_arg_src(..)
      integer, intent(in) :: bytes(..)
      !dir$ ignore_tkr(k) bytes
      integer(c_int), value :: dev_num_dest, dev_num_src, async_arg
    end subroutine
  end interface

  ! NVIDIA's additions.
  procedure(on_type), bind(c) :: acc_set_device
  procedure(current), bind(c) :: acc_get_device
  procedure(on_all), bind(c) :: acc_clear_freelists, acc_present_dump
  interface acc_updatein
    procedure acc_update_device
  end interface
  interface acc_updateout
    procedure acc_update_self
  end interface
  interface acc_update_host
    procedure acc_update_self
  end interface
  interface
    integer(c_size_t) function acc_get_memory() bind(c)
      import
    end function
    integer(c_size_t) function acc_get_free_memory() bind(c)
      import
    end function
    integer(c_intptr_t) function acc_get_cuda_stream(async_arg) bind(c)
      import
      integer(c_int), value :: async_arg
    end function
    subroutine acc_set_cuda_stream(async_arg, stream) bind(c)
      import
      integer(c_int), value :: async_arg
      integer(c_intptr_t), value :: stream
    end subroutine
  end interface

  ! The compiler replaces each call to what follows, as only it can see where a
  ! descriptor is, and where the call is.
  procedure(on_pointer), bind(c, name='__acctwin_fortran_attach') :: acc_attach
  procedure(on_pointer), bind(c, name='__acctwin_fortran_detach') :: acc_detach
  procedure(on_pointer), bind(c, name='__acctwin_fortran_detach_finalize') :: &
    acc_detach_finalize
  procedure(on_pointer_async), bind(c, name='__acctwin_fortran_attach_async') :: &
    acc_attach_async
  procedure(on_pointer_async), bind(c, name='__acctwin_fortran_detach_async') :: &
    acc_detach_async
  procedure(on_pointer_async), bind(c, name='__acctwin_fortran_detach_finalize_async') :: &
    acc_detach_finalize_async
  procedure(on_all), bind(c, name='__acctwin_fortran_compare_all') :: acc_compare_all
  interface acc_compare
    subroutine compare_whole(data_arg) bind(c, name='__acctwin_fortran_compare')
      import
      type(*) :: data_arg(..)
    end subroutine
    subroutine compare32(data_arg, count) bind(c, name='__acctwin_fortran_compare32')
      import
      type(*) :: data_arg(..)
      integer(c_int), value :: count
    end subroutine
    subroutine compare64(data_arg, count) bind(c, name='__acctwin_fortran_compare64')
      import
      type(*) :: data_arg(..)
      integer(c_int64_t), value :: count
    end subroutine
  end interface
  private :: compare_whole, compare32, compare64
end module openacc
