// The routines that do what data clauses do.
#include "lib/session/Session.h"
#include "runtime/api/Routine.h"
#include "runtime/check/CompareCalls.h"
#include "runtime/data/SharedMemory.h"
#include "runtime/track/ReferenceCopy.h"

using namespace acctwin;
using namespace acctwin::runtime;
using enum ClauseKind;

/// Whether the device has, or would have, a copy of its own.
static bool isSeparate(const Routine &Call, const void *Data) {
  return Call.Device && !isShared(addressOf(Data));
}

static void *deviceAddress(const Routine &Call, const void *Data,
                           Exposure How) {
  if (!isSeparate(Call, Data))
    return pointerTo(addressOf(Data));
  MappingRef Mapped = Call.Device->Table.find(addressOf(Data));
  if (!Mapped)
    Mapped = Call.Device->Table.findTarget(addressOf(Data));
  if (!Mapped)
    return nullptr;
  Call.Device->expose(*Mapped->Storage, How);
  return pointerTo(Mapped->toDevice(addressOf(Data)));
}

static void *enter(const Routine &Call, ClauseKind Kind, const void *Data,
                   size_t Size) {
  if (isSeparate(Call, Data))
    enterData(Call.action(), {{Kind, Call.spanOf(Data, Size)}});
  return deviceAddress(Call, Data, Exposure::Returned);
}

static void leave(const Routine &Call, ClauseKind Kind, const void *Data,
                  size_t Size, Release How = Release::Once) {
  if (isSeparate(Call, Data))
    exitData(Call.action(), {{Kind, Call.spanOf(Data, Size)}}, How);
}

static void update(const Routine &Call, ClauseKind Kind, const void *Data,
                   size_t Size) {
  if (isSeparate(Call, Data))
    updateData(Call.action(), {{Kind, Call.spanOf(Data, Size)}},
               IfAbsent::Fail);
}

static void attach(const Routine &Call, void **Pointer) {
  if (Call.Device)
    Call.Device->attach(addressOf(Pointer), Call.On);
}

static void detach(const Routine &Call, void **Pointer, Release How) {
  if (Call.Device && How == Release::Finalize)
    Call.Device->detachFully(addressOf(Pointer), Call.On);
  else if (Call.Device)
    Call.Device->detach(addressOf(Pointer), Call.On);
}

void *acc_copyin(const void *Data, size_t Size) {
  return enter(Routine(__func__), CopyIn, Data, Size);
}
void *acc_pcopyin(const void *Data, size_t Size) {
  return enter(Routine(__func__), CopyIn, Data, Size);
}
void *acc_present_or_copyin(const void *Data, size_t Size) {
  return enter(Routine(__func__), CopyIn, Data, Size);
}
void acc_copyin_async(const void *Data, size_t Size, int Async) {
  enter(Routine(__func__, Async), CopyIn, Data, Size);
}

void *acc_create(const void *Data, size_t Size) {
  return enter(Routine(__func__), Create, Data, Size);
}
void *acc_pcreate(const void *Data, size_t Size) {
  return enter(Routine(__func__), Create, Data, Size);
}
void *acc_present_or_create(const void *Data, size_t Size) {
  return enter(Routine(__func__), Create, Data, Size);
}
void acc_create_async(const void *Data, size_t Size, int Async) {
  enter(Routine(__func__, Async), Create, Data, Size);
}

void acc_copyout(void *Data, size_t Size) {
  leave(Routine(__func__), CopyOut, Data, Size);
}
void acc_copyout_async(void *Data, size_t Size, int Async) {
  leave(Routine(__func__, Async), CopyOut, Data, Size);
}
void acc_copyout_finalize(void *Data, size_t Size) {
  leave(Routine(__func__), CopyOut, Data, Size, Release::Finalize);
}
void acc_copyout_finalize_async(void *Data, size_t Size, int Async) {
  leave(Routine(__func__, Async), CopyOut, Data, Size, Release::Finalize);
}

void acc_delete(const void *Data, size_t Size) {
  leave(Routine(__func__), Delete, Data, Size);
}
void acc_delete_async(const void *Data, size_t Size, int Async) {
  leave(Routine(__func__, Async), Delete, Data, Size);
}
void acc_delete_finalize(const void *Data, size_t Size) {
  leave(Routine(__func__), Delete, Data, Size, Release::Finalize);
}
void acc_delete_finalize_async(const void *Data, size_t Size, int Async) {
  leave(Routine(__func__, Async), Delete, Data, Size, Release::Finalize);
}

void acc_update_device(const void *Data, size_t Size) {
  update(Routine(__func__), ToDevice, Data, Size);
}
void acc_update_device_async(const void *Data, size_t Size, int Async) {
  update(Routine(__func__, Async), ToDevice, Data, Size);
}
void acc_update_self(void *Data, size_t Size) {
  update(Routine(__func__), ToHost, Data, Size);
}
void acc_update_self_async(void *Data, size_t Size, int Async) {
  update(Routine(__func__, Async), ToHost, Data, Size);
}

void acc_attach(void **Pointer) { attach(Routine(__func__), Pointer); }
void acc_attach_async(void **Pointer, int Async) {
  attach(Routine(__func__, Async), Pointer);
}
void acc_detach(void **Pointer) {
  detach(Routine(__func__), Pointer, Release::Once);
}
void acc_detach_async(void **Pointer, int Async) {
  detach(Routine(__func__, Async), Pointer, Release::Once);
}
void acc_detach_finalize(void **Pointer) {
  detach(Routine(__func__), Pointer, Release::Finalize);
}
void acc_detach_finalize_async(void **Pointer, int Async) {
  detach(Routine(__func__, Async), Pointer, Release::Finalize);
}

void *acc_deviceptr(const void *Data) {
  return deviceAddress(Routine(__func__), Data, Exposure::Asked);
}

void *acc_hostptr(const void *DeviceData) {
  Routine Call(__func__);
  Address Pointer = addressOf(DeviceData);
  if (!isSeparate(Call, DeviceData))
    return pointerTo(Pointer);
  MappingRef Mapped = Call.Device->Table.findByDevice(Pointer);
  return Mapped ? pointerTo(Mapped->toHost(Pointer)) : nullptr;
}

int acc_is_present(const void *Data, size_t Size) {
  Routine Call(__func__);
  if (!isSeparate(Call, Data))
    return 1;
  MappingRef Mapped = Call.Device->Table.find(addressOf(Data));
  return Mapped && Size <= Mapped->Host.End - addressOf(Data);
}

/// Compares \p Count elements at \p Data or, with no count, everything.
static void compare(const Routine &Call, const Place &Where, const void *Data,
                    std::optional<size_t> Count) {
  if (options().Disable)
    return;
  if (!Call.Device)
    return countVariableSkipped(Where, Call.Where.Function,
                                "the host is the current device");
  Call.Device->Activity.wait();
  CompareCall Step{*Call.Device, Where,
                   keepsReferences() ? Baseline::Reference
                                     : Baseline::HostCopy};
  if (Count)
    Step.compare(addressOf(Data), *Count);
  else
    Step.compareAll();
}

void __acctwin_compare_at(const char *File, int Line, const void *Data,
                          size_t Count) {
  compare(Routine("acc_compare"), {File, static_cast<uint32_t>(Line)}, Data,
          Count);
}
void __acctwin_compare_all_at(const char *File, int Line) {
  compare(Routine("acc_compare_all"), {File, static_cast<uint32_t>(Line)},
          nullptr, std::nullopt);
}

void(acc_compare)(const void *Data, size_t Count) {
  __acctwin_compare_at(__func__, 0, Data, Count);
}
void(acc_compare_all)() { __acctwin_compare_all_at(__func__, 0); }
