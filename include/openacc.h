/* The OpenACC 3.3 runtime routines, and acctwin's compare calls. */
#ifndef ACCTWIN_OPENACC_H
#define ACCTWIN_OPENACC_H

#include <stddef.h>
#if defined(__cplusplus) && defined(__ACCTWIN__)
#include <stdio.h> /* Kokkos counts on this header for printf. */
#endif

#include "acctwin/compare.h"

/* Another OpenACC compiler gets here through the golden library's -I flag, and
 * needs the header of its own runtime. */
#if defined(_OPENACC) && !defined(__ACCTWIN__) && __has_include_next(<openacc.h>)
#pragma GCC system_header
#include_next <openacc.h>
#else

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef enum acc_device_t {
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 3,
  acc_device_nvidia = 4,
  acc_device_radeon = 5,
  acc_device_xeonphi = 6,
  acc_device_pgi_opencl = 7,
  acc_device_nvidia_opencl = 8,
  acc_device_opencl = 9,
  acc_device_current = 10,
  /* The host's cores, with memory of their own. It is a `not_host` device. */
  acc_device_cpu = 11,
  acc_device_multicore = acc_device_cpu
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_none = 0,
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 3,
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

/* Async arguments. Queues are numbered from 0. */
enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* Devices. Each thread has its own current device. */
int acc_get_num_devices(acc_device_t Type);
void acc_set_device_type(acc_device_t Type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int Number, acc_device_t Type);
int acc_get_device_num(acc_device_t Type);
size_t acc_get_property(int Number, acc_device_t Type,
                        acc_device_property_t Property);
const char *acc_get_property_string(int Number, acc_device_t Type,
                                    acc_device_property_t Property);
void acc_init(acc_device_t Type);
void acc_init_device(int Number, acc_device_t Type);
void acc_shutdown(acc_device_t Type);
void acc_shutdown_device(int Number, acc_device_t Type);
int acc_on_device(acc_device_t Type);

/* Queues. */
int acc_get_default_async(void);
void acc_set_default_async(int Async);
int acc_async_test(int Awaited);
int acc_async_test_device(int Awaited, int Number);
int acc_async_test_all(void);
int acc_async_test_all_device(int Number);
void acc_wait(int Awaited);
void acc_wait_device(int Awaited, int Number);
void acc_wait_async(int Awaited, int Async);
void acc_wait_device_async(int Awaited, int Async, int Number);
void acc_wait_all(void);
void acc_wait_all_device(int Number);
void acc_wait_all_async(int Async);
void acc_wait_all_device_async(int Async, int Number);
int acc_wait_any(int Count, int *Awaited);
int acc_wait_any_device(int Count, int *Awaited, int Number);

/* Data, by its host address. Sizes are in bytes. */
void *acc_copyin(const void *Data, size_t Size);
void acc_copyin_async(const void *Data, size_t Size, int Async);
void *acc_create(const void *Data, size_t Size);
void acc_create_async(const void *Data, size_t Size, int Async);
void acc_copyout(void *Data, size_t Size);
void acc_copyout_async(void *Data, size_t Size, int Async);
void acc_copyout_finalize(void *Data, size_t Size);
void acc_copyout_finalize_async(void *Data, size_t Size, int Async);
void acc_delete(const void *Data, size_t Size);
void acc_delete_async(const void *Data, size_t Size, int Async);
void acc_delete_finalize(const void *Data, size_t Size);
void acc_delete_finalize_async(const void *Data, size_t Size, int Async);
void acc_update_device(const void *Data, size_t Size);
void acc_update_device_async(const void *Data, size_t Size, int Async);
void acc_update_self(void *Data, size_t Size);
void acc_update_self_async(void *Data, size_t Size, int Async);
void acc_attach(void **Pointer);
void acc_attach_async(void **Pointer, int Async);
void acc_detach(void **Pointer);
void acc_detach_async(void **Pointer, int Async);
void acc_detach_finalize(void **Pointer);
void acc_detach_finalize_async(void **Pointer, int Async);
int acc_is_present(const void *Data, size_t Size);
void *acc_deviceptr(const void *Data);
void acc_memcpy_d2d(void *To, const void *From, size_t Size, int ToNumber,
                    int FromNumber);
void acc_memcpy_d2d_async(void *To, const void *From, size_t Size, int ToNumber,
                          int FromNumber, int Async);

/* Device memory, by its device address. */
void *acc_malloc(size_t Size);
void acc_free(void *DeviceData);
void *acc_hostptr(const void *DeviceData);
void acc_map_data(const void *Data, void *DeviceData, size_t Size);
void acc_unmap_data(const void *Data);
void acc_memcpy_to_device(void *To, const void *From, size_t Size);
void acc_memcpy_to_device_async(void *To, const void *From, size_t Size,
                                int Async);
void acc_memcpy_from_device(void *To, const void *From, size_t Size);
void acc_memcpy_from_device_async(void *To, const void *From, size_t Size,
                                  int Async);
void acc_memcpy_device(void *To, const void *From, size_t Size);
void acc_memcpy_device_async(void *To, const void *From, size_t Size,
                             int Async);

/* Names from earlier versions of OpenACC. */
void acc_async_wait(int Awaited);
void acc_async_wait_all(void);
void *acc_pcopyin(const void *Data, size_t Size);
void *acc_present_or_copyin(const void *Data, size_t Size);
void *acc_pcreate(const void *Data, size_t Size);
void *acc_present_or_create(const void *Data, size_t Size);

/* NVIDIA's additions. */
void *acc_get_cuda_stream(int Async);
void acc_set_cuda_stream(int Async, void *Stream);
size_t acc_get_memory(void);
size_t acc_get_free_memory(void);
void acc_clear_freelists(void);
void acc_set_device(acc_device_t Type);
acc_device_t acc_get_device(void);
void acc_updatein(const void *Data, size_t Size);
void acc_updateout(void *Data, size_t Size);
void acc_update_host(void *Data, size_t Size);
void acc_present_dump(void);

/* Checks the device's copy of Count elements at Data, or of all that is
 * present, against the reference copy. In a program that was built with no host
 * twins, it checks them against the host's own copy. The element type comes
 * from the present table. */
void acc_compare(const void *Data, size_t Count);
void acc_compare_all(void);

/* What the macros below call, so that findings give the call's place. */
void __acctwin_compare_at(const char *File, int Line, const void *Data,
                          size_t Count);
void __acctwin_compare_all_at(const char *File, int Line);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#define acc_compare(...) __acctwin_compare_at(__FILE__, __LINE__, __VA_ARGS__)
#define acc_compare_all() __acctwin_compare_all_at(__FILE__, __LINE__)

#endif /* not another compiler's */
#endif /* ACCTWIN_OPENACC_H */
