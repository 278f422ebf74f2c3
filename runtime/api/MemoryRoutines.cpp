// The routines that work on device addresses.
#include "lib/session/Session.h"
#include "runtime/api/Routine.h"
#include "runtime/data/DataLog.h"
#include "runtime/data/NotPresent.h"

#include <fmt/core.h>

using namespace acctwin;
using namespace acctwin::runtime;

namespace {

[[noreturn]] void failMisuse(const Routine &Call, const std::string &Text) {
  std::string Place =
      Call.Notice ? fmt::format("{}:{}: ", Call.Where.File, Call.Where.Line)
                  : "";
  failTool(fmt::format("{}{}: {}", Place, Call.Name, Text));
}

BlockRef blockHolding(const Routine &Call, const void *Data, size_t Size) {
  Span Wanted = untypedSpan(Data, Size);
  BlockRef Storage = Call.Device->Memory.find(Wanted.Origin);
  if (Storage && Storage->memory().contains(Wanted.Host)) {
    Call.Device->orderUse(*Storage, Call.On);
    return Storage;
  }
  std::string Text = Wanted.quote() + " is not in the device's memory";
  if (Storage)
    Text = Wanted.quote() + " goes past the end of " +
           Storage->Spelling.quote(Storage->memory());
  else if (Call.Device->Table.find(Wanted.Origin))
    Text += "; acc_deviceptr gives its device address";
  Finding Found{Call.Where, FindingKind::NotPresent, {}, Text};
  Call.Device->observer().explain(Wanted.Origin, Found);
  reportFatal(Found);
}

/// Whether there is anything for a device to do.
bool needsDevice(const Routine &Call, void *To, const void *From, size_t Size) {
  if (Size && (!To || !From))
    failMisuse(Call, "a pointer is null");
  if (!Call.Device)
    copyBytes(addressOf(To), addressOf(From), Size);
  return Call.Device && Size;
}

void copyToDevice(const Routine &Call, void *To, const void *From,
                  size_t Size) {
  if (!needsDevice(Call, To, From, Size))
    return;
  BlockRef Target = blockHolding(Call, To, Size);
  logRoutine(Call.Where, *Target, "is written from the host", Size);
  if (Call.On)
    Call.On->wait();
  Call.Device->observer().copy({Target.get(), addressOf(To)},
                               {nullptr, addressOf(From)}, Size, [&] {
                                 Call.Device->Hardware->copyToDevice(
                                     addressOf(To), addressOf(From), Size);
                               });
}

void copyFromDevice(const Routine &Call, void *To, const void *From,
                    size_t Size) {
  if (!needsDevice(Call, To, From, Size))
    return;
  BlockRef Source = blockHolding(Call, From, Size);
  logRoutine(Call.Where, *Source, "is copied to the host", Size);
  Call.Device->observer().copy(
      {nullptr, addressOf(To)}, {Source.get(), addressOf(From)}, Size, [&] {
        submit(Call.On, [=, Device = Call.Device, Held = Source] {
          Device->Hardware->copyToHost(addressOf(To), addressOf(From), Size);
        });
      });
}

void copyOnDevice(const Routine &Call, void *To, const void *From,
                  size_t Size) {
  if (!needsDevice(Call, To, From, Size))
    return;
  BlockRef Target = blockHolding(Call, To, Size);
  BlockRef Source = blockHolding(Call, From, Size);
  logRoutine(Call.Where, *Target, "is written from the device", Size);
  Call.Device->observer().copy(
      {Target.get(), addressOf(To)}, {Source.get(), addressOf(From)}, Size,
      [&] {
        submit(Call.On, [=, Device = Call.Device,
                         Held = std::pair(Target, Source)] {
          Device->Hardware->copyOnDevice(addressOf(To), addressOf(From), Size);
        });
      });
}

struct Endpoint {
  const void *Data;
  int Number;
};

MappingRef presentOn(Environment &Device, const Span &Data,
                     const Place &Where) {
  MappingRef Mapped = Device.findWhole(Data, Where);
  if (!Mapped)
    failAbsent(Data, Where);
  return Mapped;
}

void copyBetweenDevices(const char *Name, Endpoint To, Endpoint From,
                        size_t Size, int Async) {
  requireOutsideRegion(Name);
  const Directive *Notice = takeCallNotice(Name);
  Place Where = Notice ? Notice->place() : Place{Name, 0, Name};
  if (!Size)
    return;
  RuntimeEntry Entered;
  Step::current() = {Where, queueNumber(Async)};
  Environment *Receiver = numberedDevice(To.Number, Name);
  Environment *Sender = numberedDevice(From.Number, Name);
  if (!Receiver)
    return copyBytes(addressOf(To.Data), addressOf(From.Data), Size);
  MappingRef Target = presentOn(*Receiver, untypedSpan(To.Data, Size), Where);
  MappingRef Source = presentOn(*Sender, untypedSpan(From.Data, Size), Where);
  Address Begin = Target->toDevice(addressOf(To.Data));
  Queue *On = queueFor(*Sender, Async);
  if (!On)
    Sender->Activity.wait();
  std::scoped_lock Lock(Receiver->Mutex);
  Receiver->orderUse(*Target->Storage, nullptr);
  Address OnSender = Source->toDevice(addressOf(From.Data));
  Receiver->observer().copy({Target->Storage.get(), Begin},
                            {Source->Storage.get(), OnSender}, Size, [&] {
                              submit(On, [=, Held = std::pair(Target, Source)] {
                                std::vector<std::byte> Staged(Size);
                                Sender->Hardware->copyToHost(
                                    addressOf(Staged.data()), OnSender, Size);
                                Receiver->Hardware->copyToDevice(
                                    Begin, addressOf(Staged.data()), Size);
                              });
                            });
}

} // namespace

void *acc_malloc(size_t Size) {
  Routine Call(__func__);
  if (!Size)
    return nullptr;
  if (!Call.Device)
    return std::malloc(Size);
  BlockRef Storage = Call.Device->Memory.allocateOwned(Size);
  if (!Storage) {
    Call.Device->observer().releaseMemory();
    Storage = Call.Device->Memory.allocateOwned(Size);
  }
  if (!Storage)
    return nullptr;
  Call.Device->expose(*Storage, Exposure::Asked);
  return pointerTo(Storage->begin());
}

void acc_free(void *DeviceData) {
  Routine Call(__func__);
  if (!Call.Device)
    return std::free(DeviceData);
  if (!DeviceData)
    return;
  Environment &Device = *Call.Device;
  BlockRef Storage = Device.Memory.findOwned(addressOf(DeviceData));
  if (!Storage)
    failMisuse(Call,
               fmt::format("{} is not from acc_malloc on the current device, "
                           "or is freed already",
                           DeviceData));
  // Queued kernels may reach it through pointers in their data.
  Device.Activity.wait();
  if (Storage->isOverrun())
    failOverrun({}, *Storage, nullptr, Call.Where, 0);
  Device.observer().freeing(Storage);
  Device.Memory.releaseOwned(*Storage);
}

void acc_map_data(const void *Data, void *DeviceData, size_t Size) {
  Routine Call(__func__);
  if (!Call.Device || !Size)
    return;
  if (!Data || !DeviceData)
    failMisuse(Call, "a pointer is null");
  Span Host = untypedSpan(Data, Size);
  auto Made = std::make_shared<Mapping>(Mapping{
      Host.Host, Host.Origin, addressOf(DeviceData),
      blockHolding(Call, DeviceData, Size), Call.Where, Lifetime::Adopted});
  if (MappingRef Present = Call.Device->Table.findOverlap(Host.Host))
    failMisuse(Call, fmt::format("{} is already present, from {}:{}",
                                 Present->quote(), Present->MappedAt.File,
                                 Present->MappedAt.Line));
  if (!Call.Device->Table.insert(Made))
    failMisuse(Call,
               fmt::format("the device memory at {} is mapped to other data",
                           DeviceData));
  logRoutine(Call.Where, *Made->Storage, "is mapped", Size);
  Call.Device->observer().mapped(*Made, Contents::Adopted);
}

void acc_unmap_data(const void *Data) {
  Routine Call(__func__);
  if (!Call.Device || !Data)
    return;
  MappingRef Mapped = Call.Device->Table.find(addressOf(Data));
  if (!Mapped || Mapped->Lives != Lifetime::Adopted ||
      Mapped->Host.Begin != addressOf(Data))
    failMisuse(Call, fmt::format("{} was not mapped by acc_map_data", Data));
  if (Mapped->StructuredCount)
    failMisuse(Call, Mapped->quote() + " is still held by a data construct");
  logRoutine(Call.Where, *Mapped->Storage, "is unmapped", Mapped->Host.size());
  Call.Device->unmap(*Mapped);
}

void acc_memcpy_to_device(void *To, const void *From, size_t Size) {
  copyToDevice(Routine(__func__), To, From, Size);
}
void acc_memcpy_to_device_async(void *To, const void *From, size_t Size,
                                int Async) {
  copyToDevice(Routine(__func__, Async), To, From, Size);
}
void acc_memcpy_from_device(void *To, const void *From, size_t Size) {
  copyFromDevice(Routine(__func__), To, From, Size);
}
void acc_memcpy_from_device_async(void *To, const void *From, size_t Size,
                                  int Async) {
  copyFromDevice(Routine(__func__, Async), To, From, Size);
}
void acc_memcpy_device(void *To, const void *From, size_t Size) {
  copyOnDevice(Routine(__func__), To, From, Size);
}
void acc_memcpy_device_async(void *To, const void *From, size_t Size,
                             int Async) {
  copyOnDevice(Routine(__func__, Async), To, From, Size);
}
void acc_memcpy_d2d(void *To, const void *From, size_t Size, int ToNumber,
                    int FromNumber) {
  copyBetweenDevices(__func__, {To, ToNumber}, {From, FromNumber}, Size,
                     acc_async_sync);
}
void acc_memcpy_d2d_async(void *To, const void *From, size_t Size, int ToNumber,
                          int FromNumber, int Async) {
  copyBetweenDevices(__func__, {To, ToNumber}, {From, FromNumber}, Size, Async);
}
