// Carries out each directive that host code reaches.
#include "lib/session/GoldenCheck.h"
#include "lib/session/Session.h"
#include "runtime/api/Async.h"
#include "runtime/api/Devices.h"
#include "runtime/api/RuntimeEntry.h"
#include "runtime/api/Settings.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/check/Checker.h"
#include "runtime/check/CompareCalls.h"
#include "runtime/check/Unchecked.h"
#include "runtime/data/SharedMemory.h"
#include "runtime/device/Context.h"
#include "runtime/launch/Region.h"
#include "runtime/site/Places.h"
#include "runtime/track/ReferenceCopy.h"

#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

std::string caller(const Directive &What) {
  return fmt::format("{}:{}: '{}'", What.File, What.Line,
                     abi::spell(What.Kind));
}

void applyWait(const Invocation &Call, const Clause &Wait, Environment &Device,
               Queue *Waiter) {
  std::span<uint64_t> Operands = Call.operandsOf(Wait);
  auto Number = Operands.empty() ? -1 : static_cast<int64_t>(Operands[0]);
  Environment &Awaited =
      Number < 0 ? Device : *numberedDevice(Number, caller(Call.What));
  if (Operands.size() <= 1)
    return waitForAll(Awaited, Waiter);
  for (uint64_t Async : Operands.subspan(1))
    waitFor(Awaited, static_cast<int64_t>(Async), Waiter);
}

/// Applies the `async` and `wait` clauses.
DataAction schedule(const Invocation &Call, Environment &Device) {
  Queue *On = nullptr;
  if (Call.What.has(ClauseKind::Async)) {
    int64_t Async = Call.value(ClauseKind::Async).value_or(acc_async_noval);
    On = queueFor(Device, Async);
    Step::current().Queue = queueNumber(Async);
  }
  for (const Clause &Item : Call.What.Clauses)
    if (Item.Kind == ClauseKind::Wait)
      applyWait(Call, Item, Device, On);
  return {Device, Call.What.place(), On};
}

void runRegion(const abi::Site &Site, const Invocation &Call) {
  Environment *Device = currentDevice();
  if (!Device) {
    if (Call.What.Launches == 0)
      setDeviceName("host");
    constexpr std::string_view Reason = "the host is the current device";
    noteCoverage(Call.What, Call.What.Launches + 1, Reason);
    return runOnHost(Site, Call, Reason, launchChecker());
  }
  DataAction Action = schedule(Call, *Device);

  bool Self = Call.What.has(ClauseKind::Self) &&
              Call.value(ClauseKind::Self).value_or(1);
  if (Call.isEnabled() && !Self)
    return runOnDevice(Site, Call, Action, launchChecker());
  if (Action.On)
    Action.On->wait();
  runOnHost(Site, Call, "an 'if' or 'self' clause kept it on the host",
            launchChecker());
}

IfAbsent absence(const Directive &What) {
  return What.has(ClauseKind::IfPresent) ? IfAbsent::Skip : IfAbsent::Fail;
}

void moveData(const Invocation &Call, Environment &Device) {
  DataAction Action = schedule(Call, Device);
  std::scoped_lock Lock(Device.Mutex);
  std::vector<Request> Requests = requestsOf(Device, Call);
  if (Call.What.Kind == DirectiveKind::Data) {
    auto Scope = std::make_unique<DataScope>(Action);
    Scope->enter(std::move(Requests));
    Call.Operands[0] = addressOf(Scope.release());
  } else if (Call.What.Kind == DirectiveKind::EnterData) {
    enterData(Action, std::move(Requests));
  } else if (Call.What.Kind == DirectiveKind::ExitData) {
    exitData(Action, Requests,
             Call.What.has(ClauseKind::Finalize) ? Release::Finalize
                                                 : Release::Once);
  } else {
    updateData(Action, Requests, absence(Call.What));
  }
}

void giveDeviceAddresses(const Invocation &Call, Environment *Device) {
  for (const Clause &Item : Call.What.Clauses) {
    if (Item.Kind != ClauseKind::UseDevice)
      continue;
    Span Data = std::move(spansOf(Call, Item).front());
    Address Given = Data.Origin;
    if (Device && !isShared(Given)) {
      std::scoped_lock Lock(Device->Mutex);
      // No clause maps a Fortran array that has no elements.
      bool IsEmpty = Item.Rank > 0 && !Item.Unsized && Data.Host.empty();
      Given = useDevice({*Device, Call.What.place()}, Data,
                        IsEmpty ? IfAbsent::Skip : absence(Call.What));
    } else if (Device) {
      Device->observer().offerSharedMemory(Given);
    }
    Call.operandsOf(Item)[0] = Given;
  }
}

void waitDirective(const Invocation &Call, Environment &Device) {
  DataAction Action = schedule(Call, Device);
  if (!Call.What.has(ClauseKind::Wait))
    waitForAll(Device, Action.On);
}

void controlDevices(const Invocation &Call) {
  const Directive &What = Call.What;
  if (std::optional<int64_t> Async = Call.value(ClauseKind::DefaultAsync))
    setDefaultAsync(*Async);
  auto *Act = What.Kind == DirectiveKind::Init       ? initDevice
              : What.Kind == DirectiveKind::Shutdown ? shutDownDevice
                                                     : selectDevice;
  std::optional<int64_t> Number = Call.value(ClauseKind::DeviceNum);
  if (!What.has(ClauseKind::DeviceType))
    return Act(acc_device_current, Number, caller(What));
  // A name that is not known is some type that this program does not have.
  for (const Clause &Item : What.Clauses)
    if (Item.Kind == ClauseKind::DeviceType)
      Act(deviceTypeNamed(Item.Name).value_or(acc_device_opencl), Number,
          caller(What));
}

void compareDirective(const Invocation &Call, Environment *Device) {
  const Directive &What = Call.What;
  if (options().Disable)
    return;
  if (!Device)
    return countVariableSkipped(What.place(), "compare",
                                "the host is the current device");
  Device->Activity.wait();
  std::scoped_lock Lock(Device->Mutex);
  bool HasTwin = What.Compare != abi::CompareMode::Off && keepsReferences();
  CompareCall Step{*Device, What.place(),
                   HasTwin ? Baseline::Reference : Baseline::HostCopy};
  if (!What.has(ClauseKind::ToHost))
    return Step.compareAll();
  for (const Request &Asked : requestsOf(*Device, Call))
    Step.compare(Asked.Data);
}

std::vector<Span> goldenSpans(const Invocation &Call, const Clause &Item) {
  if (!Item.Unsized)
    return spansOf(Call, Item);
  if (Environment *Device = currentDevice()) {
    std::scoped_lock Lock(Device->Mutex);
    if (Device->Table.findTarget(spansOf(Call, Item).front().Origin))
      return resolveSpans(*Device, Call, Item);
  }
  failTool(fmt::format("{}:{}: the length of '{}' is not known; write {}[0:n]",
                       Call.What.File, Call.What.Line, Item.Name, Item.Name));
}

void goldenDirective(const Invocation &Call) {
  for (const Clause &Item : Call.What.Clauses) {
    if (Item.Kind != ClauseKind::ToHost)
      continue;
    for (const Span &Data : goldenSpans(Call, Item)) {
      if (Data.IsRowTable)
        continue;
      Data.forEachRun([&](Range Run) {
        Range Bytes{Run.Begin - Data.Host.Begin, Run.End - Data.Host.Begin};
        checkGolden(Data.Spelling.describe(Call.What.place(), Bytes, 0),
                    pointerTo(Run.Begin));
      });
    }
  }
}

void startUnit(const Directive &Unit) {
  startSession();
  startTiming();
  settings();
  shareMemory(Unit.Memory);
  setBuildDescription(Unit.Compiler, Unit.Flags);
  if (Unit.Compare != abi::CompareMode::Off)
    announceAutoCompare();
  if (Unit.Compare != abi::CompareMode::Off &&
      Unit.Compare != abi::CompareMode::Manual)
    expectCoverage();
}

void dispatch(const abi::Site &Site, const Invocation &Call) {
  using enum DirectiveKind;
  DirectiveKind Kind = Call.What.Kind;
  if (abi::isCompute(Kind))
    return runRegion(Site, Call);
  if (Kind == HostData)
    return giveDeviceAddresses(Call,
                               Call.isEnabled() ? currentDevice() : nullptr);
  if (!Call.isEnabled())
    return;
  switch (Kind) {
  case Data:
  case EnterData:
  case ExitData:
  case Update:
    if (Environment *Device = currentDevice())
      moveData(Call, *Device);
    return;
  case Wait:
    if (Environment *Device = currentDevice())
      waitDirective(Call, *Device);
    return;
  case Init:
  case Shutdown:
  case Set:
    return controlDevices(Call);
  case Declare:
    return declareOnAllDevices(Call);
  case Compare:
    return compareDirective(Call, currentDevice());
  case Golden:
    return goldenDirective(Call);
  case Unit:
    return startUnit(Call.What);
  default:
    failTool(caller(Call.What) + " cannot be carried out by the host");
  }
}

} // namespace
} // namespace acctwin::runtime

using namespace acctwin;
using namespace acctwin::runtime;

void __acctwin_begin(abi::Site *Site, uint64_t *Operands) {
  RuntimeEntry Entered;
  RuntimeScope::assumeOutOfHandler();
  const Directive &What = directiveOf(*Site);
  if (Context::Current)
    requireOutsideRegion(caller(What));
  // Another unit's constructor may run this unit's code before its own does.
  if (What.Compare == abi::CompareMode::All && !options().Disable)
    startFindingCauses();
  if (What.Compare != abi::CompareMode::Off && !keepsReferences() &&
      !options().Disable)
    keepReferencesOnAllDevices();

  if (What.Kind == DirectiveKind::Data)
    Operands[0] = 0;
  Step::current() = {What.place(), Step::NoQueue, abi::isCompute(What.Kind)};
  dispatch(*Site, {What, Operands});
}

void __acctwin_end(abi::Site *Site, uint64_t *Operands) {
  if (directiveOf(*Site).Kind != DirectiveKind::Data || !Operands[0])
    return;
  RuntimeEntry Entered;
  std::unique_ptr<DataScope> Scope(
      static_cast<DataScope *>(pointerTo(Operands[0])));
  Operands[0] = 0;
  std::scoped_lock Lock(Scope->Action.Device.Mutex);
  Scope->leave();
}
