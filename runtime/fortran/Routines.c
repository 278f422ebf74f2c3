// The routines of the module `openacc` whose arguments are not C's.
#include "openacc.h"
#include "runtime/fortran/Descriptor.h"

#include <string.h>

/// The lowest address, which in a reversed section is not the first element's.
static void *startOf(Descriptor Data) {
  char *Start = Data->base_addr;
  for (int Axis = 0; Axis < Data->rank; ++Axis)
    if (Data->dim[Axis].sm < 0 && Data->dim[Axis].extent > 0)
      Start += (Data->dim[Axis].extent - 1) * Data->dim[Axis].sm;
  return Start;
}

/// \p Bytes if it is given; else from the lowest byte to the highest. That is
/// negative for an array of assumed size, which the routines refuse.
static size_t sizeOf(Descriptor Data, Descriptor Bytes) {
  if (Bytes)
    return integerIn(Bytes);
  size_t Size = Data->elem_len;
  for (int Axis = 0; Axis < Data->rank; ++Axis) {
    CFI_dim_t Own = Data->dim[Axis];
    if (Own.extent <= 0)
      return Own.extent;
    Size += (Own.extent - 1) * (Own.sm < 0 ? -Own.sm : Own.sm);
  }
  return Size;
}

/// What a c_ptr or c_devptr holds, or else the address of a device array.
static void *deviceAddressIn(Descriptor Given) {
  int IsHandle =
      Given->rank == 0 && Given->elem_len == sizeof(void *) &&
      (Given->type == CFI_type_struct || Given->type == CFI_type_cptr);
  return IsHandle ? *(void **)Given->base_addr : Given->base_addr;
}

void __acctwin_fortran_to_devptr(void **To, void *const *From) { *To = *From; }
void __acctwin_fortran_from_devptr(void **To, void *const *From) {
  *To = *From;
}

/// A struct of one pointer is returned as the pointer is.
void *__acctwin_fortran_devloc(Descriptor Data) { return Data->base_addr; }

void __acctwin_fortran_free(Descriptor Device) {
  acc_free(deviceAddressIn(Device));
}

void *__acctwin_fortran_hostptr(Descriptor Device) {
  return acc_hostptr(deviceAddressIn(Device));
}

// Where an asynchronous routine has two arguments, the second is the queue.
#define DATA_ROUTINE(Name)                                                     \
  void __acctwin_fortran_##Name(Descriptor Data, Descriptor Bytes) {           \
    acc_##Name(startOf(Data), sizeOf(Data, Bytes));                            \
  }                                                                            \
  void __acctwin_fortran_##Name##_async(Descriptor Data, Descriptor Bytes,     \
                                        Descriptor Async) {                    \
    Descriptor Queue = Async ? Async : Bytes;                                  \
    acc_##Name##_async(startOf(Data), sizeOf(Data, Async ? Bytes : NULL),      \
                       Queue ? integerIn(Queue) : acc_async_noval);            \
  }

DATA_ROUTINE(copyin)
DATA_ROUTINE(create)
DATA_ROUTINE(copyout)
DATA_ROUTINE(copyout_finalize)
DATA_ROUTINE(delete)
DATA_ROUTINE(delete_finalize)
DATA_ROUTINE(update_device)
DATA_ROUTINE(update_self)

int __acctwin_fortran_is_present(Descriptor Data, Descriptor Bytes) {
  return acc_is_present(startOf(Data), sizeOf(Data, Bytes)) != 0;
}

void *__acctwin_fortran_deviceptr(Descriptor Data) {
  return acc_deviceptr(Data->base_addr);
}

void *__acctwin_fortran_malloc(Descriptor Bytes) {
  return acc_malloc(integerIn(Bytes));
}

void __acctwin_fortran_map_data(Descriptor Data, Descriptor Device,
                                Descriptor Bytes) {
  acc_map_data(startOf(Data), deviceAddressIn(Device), sizeOf(Data, Bytes));
}

void __acctwin_fortran_unmap_data(Descriptor Data) {
  acc_unmap_data(startOf(Data));
}

void __acctwin_fortran_memcpy_to_device(Descriptor To, Descriptor From,
                                        Descriptor Bytes) {
  acc_memcpy_to_device(deviceAddressIn(To), From->base_addr, integerIn(Bytes));
}

void __acctwin_fortran_memcpy_to_device_async(Descriptor To, Descriptor From,
                                              Descriptor Bytes, int Async) {
  acc_memcpy_to_device_async(deviceAddressIn(To), From->base_addr,
                             integerIn(Bytes), Async);
}

void __acctwin_fortran_memcpy_from_device(Descriptor To, Descriptor From,
                                          Descriptor Bytes) {
  acc_memcpy_from_device(To->base_addr, deviceAddressIn(From),
                         integerIn(Bytes));
}

void __acctwin_fortran_memcpy_from_device_async(Descriptor To, Descriptor From,
                                                Descriptor Bytes, int Async) {
  acc_memcpy_from_device_async(To->base_addr, deviceAddressIn(From),
                               integerIn(Bytes), Async);
}

void __acctwin_fortran_memcpy_device(Descriptor To, Descriptor From,
                                     Descriptor Bytes) {
  acc_memcpy_device(deviceAddressIn(To), deviceAddressIn(From),
                    integerIn(Bytes));
}

void __acctwin_fortran_memcpy_device_async(Descriptor To, Descriptor From,
                                           Descriptor Bytes, int Async) {
  acc_memcpy_device_async(deviceAddressIn(To), deviceAddressIn(From),
                          integerIn(Bytes), Async);
}

void __acctwin_fortran_memcpy_d2d(Descriptor To, Descriptor From,
                                  Descriptor Bytes, int ToNumber,
                                  int FromNumber) {
  acc_memcpy_d2d(To->base_addr, From->base_addr, integerIn(Bytes), ToNumber,
                 FromNumber);
}

void __acctwin_fortran_memcpy_d2d_async(Descriptor To, Descriptor From,
                                        Descriptor Bytes, int ToNumber,
                                        int FromNumber, int Async) {
  acc_memcpy_d2d_async(To->base_addr, From->base_addr, integerIn(Bytes),
                       ToNumber, FromNumber, Async);
}

/// Fortran counts from 1, but -1 still means none.
static int fromOne(int Index) { return Index < 0 ? Index : Index + 1; }

int __acctwin_fortran_wait_any(int Count, int *Awaited) {
  return fromOne(acc_wait_any(Count, Awaited));
}

int __acctwin_fortran_wait_any_device(int Count, int *Awaited, int Number) {
  return fromOne(acc_wait_any_device(Count, Awaited, Number));
}

void __acctwin_fortran_get_property_string(int Number, acc_device_t Type,
                                           acc_device_property_t Property,
                                           Descriptor Result) {
  const char *Text = acc_get_property_string(Number, Type, Property);
  char *Letters = Result->base_addr;
  memset(Letters, ' ', Result->elem_len);
  for (size_t Next = 0; Text && Text[Next] && Next < Result->elem_len; ++Next)
    Letters[Next] = Text[Next];
}
