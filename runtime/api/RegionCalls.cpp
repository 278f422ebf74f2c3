// The calls that kernels and twins make.
#include "lib/session/Session.h"
#include "runtime/device/Gangs.h"
#include "runtime/device/Partials.h"
#include "runtime/twin/Descriptors.h"

#include <fmt/core.h>

using namespace acctwin;
using namespace acctwin::runtime;

namespace {

std::mutex AtomicLock;

/// What holds for a routine's sibling that host code calls through a pointer.
constexpr Grid OneGang{.InOrder = true};

const Grid &gangs() {
  return Context::Current ? Context::Current->Call.Gangs : OneGang;
}

/// Null unless a kernel is running in a device's memory.
Environment *runningDevice() {
  const Context *Thread = Context::Current;
  return Thread && Thread->Running == Side::Device ? Launch::of(*Thread).Device
                                                   : nullptr;
}

[[noreturn]] void endTwin(Twin::Ending How, const char *Why) {
  if (Twin *Run = Twin::current())
    Run->end(How, Why);
  failTool(std::string("a host twin ended outside its region: ") + Why);
}

Address findGlobal(const Context &Thread, abi::Site &Variable, Range Host) {
  Launch &Region = Launch::of(Thread);
  const Global &Used =
      Region.UsedGlobals.find(*Region.Device, directiveOf(Variable), Host);
  return Thread.ActiveTwin && Used.Storage
             ? Twin::current()->reach(Used.Storage, Used.Value)
             : Used.Value;
}

} // namespace

uint64_t __acctwin_gang_index(uint64_t Dimension) {
  return Context::Current ? Context::Current->Index[Dimension] : 0;
}

uint64_t __acctwin_gang_count(uint64_t Dimension) {
  return gangs().Counts[Dimension];
}

bool __acctwin_in_order() { return gangs().InOrder; }

bool __acctwin_on_host() {
  return !Context::Current || Context::Current->Running == Side::Host;
}

void __acctwin_fork(abi::RegionFunction Nest, void *const *Arguments) {
  if (Twin *Run = Twin::current())
    return Run->fork(Nest, Arguments);
  const Context *Thread = Context::Current;
  if (!Thread || Thread->Call.Forks.size() == 1)
    return Nest(Arguments);
  runGangs({Nest, Arguments, Thread->Call.Forks, {}, Thread->Call.Owner},
           Thread->Running);
}

void __acctwin_reduce(void *Into, const void *From, uint64_t Count,
                      uint64_t ElementSize, abi::CombineFunction Combine) {
  const Context *Thread = Context::Current;
  // A gang's own variable will be gone by the time that all gangs are done.
  if (Thread && Thread->Pending && !Thread->isOnStack(addressOf(Into)))
    Thread->Pending->add(Into, From, Count, ElementSize, Combine);
  else
    Combine(Into, From, Count);
}

// A twin may end while it would hold the lock. If its threads lose an update,
// one thread runs it again.
void __acctwin_lock() {
  if (!Twin::current())
    AtomicLock.lock();
}
void __acctwin_unlock() {
  if (!Twin::current())
    AtomicLock.unlock();
}

void *__acctwin_global(abi::Site *Variable, void *Host, uint64_t Size) {
  Context *Thread = Context::Current;
  if (!Thread || Thread->Running == Side::Host)
    return Host;
  Address Begin = addressOf(Host);
  Context::KnownGlobal &Known =
      Thread->Globals[Begin * 0x9E3779B97F4A7C15 >> Context::GlobalsShift];
  if (Known.Host != Begin)
    Known = {Begin, findGlobal(*Thread, *Variable, {Begin, Begin + Size})};
  return pointerTo(Known.Copy);
}

void *__acctwin_private_allocate(uint64_t Size) {
  constexpr uint64_t Alignment = 128;
  Twin *Run = Twin::current();
  void *Memory = nullptr;
  if (Run)
    Memory = pointerTo(Run->allocate(Size));
  else if (Size < UINT64_MAX / 2)
    Memory = std::aligned_alloc(Alignment, (Size / Alignment + 1) * Alignment);
  if (Memory)
    return Memory;
  Place Where =
      Context::Current ? Context::Current->Call.Owner->place() : Place();
  failTool(fmt::format("{}:{}: out of memory for a private array of {} bytes",
                       Where.File, Where.Line, static_cast<int64_t>(Size)));
}

void __acctwin_private_free(void *Memory) {
  if (Twin *Run = Twin::current())
    Run->release(addressOf(Memory));
  else
    std::free(Memory);
}

void *__acctwin_malloc(size_t Size) {
  if (Twin *Run = Twin::current())
    return pointerTo(Run->allocate(Size));
  Environment *Device = runningDevice();
  if (!Device)
    return std::malloc(Size);
  BlockRef Storage = Device->Memory.allocateOwned(Size);
  return Storage ? pointerTo(Storage->begin()) : nullptr;
}

void *__acctwin_calloc(size_t Count, size_t Size) {
  size_t Bytes = 0;
  if (__builtin_mul_overflow(Count, Size, &Bytes))
    return nullptr;
  void *Memory = __acctwin_malloc(Bytes);
  return Memory ? std::memset(Memory, 0, Bytes) : nullptr;
}

void __acctwin_free(void *Memory) {
  if (Twin *Run = Twin::current())
    return Run->release(addressOf(Memory));
  Environment *Device = runningDevice();
  if (!Device || !Memory)
    return std::free(Memory);
  const Launch &Region = Launch::of(*Context::Current);
  BlockRef Storage = Device->Memory.findOwned(addressOf(Memory));
  if (!Storage)
    reportFatal({Region.place(),
                 FindingKind::NotPresent,
                 {},
                 "the region freed memory that the device did not allocate",
                 Region.Number});
  if (Storage->isOverrun())
    Region.failOverrun(*Storage);
  Device->Memory.releaseOwned(*Storage);
}

void *__acctwin_twin_pointer(void *Loaded, const char *Type) {
  Strand *Own = Strand::current();
  return Own ? pointerTo(Own->translate(addressOf(Loaded), Type)) : Loaded;
}

void *__acctwin_twin_lend(void *Descriptor, abi::DescriptorUse Use) {
  Twin *Run = Twin::current();
  auto *Data = static_cast<FortranDescriptor *>(Descriptor);
  return Run && Data ? pointerTo(lendDescriptor(*Run, *Data, Use)) : nullptr;
}

void __acctwin_twin_take_back(void *Descriptor, void *Held) {
  if (Twin *Run = Twin::current(); Run && Descriptor)
    takeBackDescriptor(*Run, *static_cast<FortranDescriptor *>(Descriptor),
                       addressOf(Held));
}

uint64_t __acctwin_twin_trial() {
  Twin *Run = Twin::current();
  return Run ? Run->Errors.trial() : 0;
}

double __acctwin_twin_noise(double Bound) {
  return Twin::current()->Errors.draw(Bound);
}

void __acctwin_twin_skip(const char *Reason) {
  endTwin(Twin::Ending::Skipped, Reason);
}

void __acctwin_twin_stop(const char *Function) {
  endTwin(Twin::Ending::Stopped, Function);
}
