// Turns a crash inside a compute region into a finding that names the variable.
#include "lib/session/Session.h"
#include "runtime/base/Poison.h"
#include "runtime/device/Context.h"
#include "runtime/launch/Launch.h"

#include <algorithm>
#include <csignal>
#include <fmt/core.h>

namespace acctwin::runtime {
namespace {

/// An index is more often positive, so a pointer below the access is likelier.
uint64_t distance(Address Pointer, Address Accessed) {
  return Pointer <= Accessed ? Accessed - Pointer : (Pointer - Accessed) * 1024;
}

std::string nameOfPoisoned(const Context &Thread, Address Accessed) {
  std::string Name;
  uint64_t Best = UINT64_MAX;
  for (const auto &[Pointer, Spelling] : Launch::of(Thread).poisonedPointers())
    if (distance(Pointer, Accessed) < Best) {
      Best = distance(Pointer, Accessed);
      Name = Spelling;
    }
  if (!Thread.ActiveTwin)
    return Name;
  Address Loaded = 0;
  for (Address Pointer : Thread.ActiveTwin->poisonedLoads())
    if (Pointer && distance(Pointer, Accessed) < Best) {
      Best = distance(Pointer, Accessed);
      Loaded = Pointer;
    }
  return Loaded ? Thread.ActiveTwin->nameOfPointer(Loaded) : Name;
}

[[noreturn]] void failPoisoned(const Context &Thread, Address Accessed) {
  const Launch &Region = Launch::of(Thread);
  std::string Name = nameOfPoisoned(Thread, Accessed);
  Finding Found{Region.place(), FindingKind::NotPresent, Name,
                "the region used host memory that is not present on the device",
                Region.Number};
  MappingRef Target = Region.Device->Table.find(Accessed);
  if (!Name.empty() && Target) {
    Found.Text = fmt::format("'{}' holds a host pointer on the device", Name);
    Found.Cure.What = Remedy::Kind::Attach;
    Found.Notes = {
        {Target->MappedAt,
         "its target, " + Target->quote() + ", was mapped here"},
        {Region.place(),
         fmt::format("map the struct before its members, or add 'enter data "
                     "attach({})'; 'update device' of the struct undoes that",
                     Name)}};
  } else if (!Name.empty()) {
    Found.Text =
        fmt::format("the data of '{}' is not present on the device", Name);
    bool IsFortran =
        Name.find('%') != std::string::npos ||
        std::ranges::any_of(Region.What.Uses,
                            [](const Clause *Use) { return Use->Rank > 0; });
    Found.Notes.push_back(
        {Region.place(),
         fmt::format("name it in a data clause, such as copy({}{})", Name,
                     IsFortran ? "(1:n)" : "[0:n]")});
  }
  Region.BeforeFatal();
  reportFatal(Found);
}

[[noreturn]] void failWild(const Launch &Region, Address Accessed) {
  reportFatal({Region.place(),
               FindingKind::NotPresent,
               {},
               Accessed < 4096
                   ? "the region used a pointer that is null or was never set"
                   : fmt::format("the region used the address {:#x}, which is "
                                 "not in the device's memory",
                                 Accessed),
               Region.Number});
}

} // namespace

void Launch::explainFault(const Context &Thread, int Signal,
                          std::optional<Address> Accessed) const {
  if (Thread.Running == Side::Device)
    BeforeFatal();
  if (Thread.ActiveTwin && Accessed)
    Thread.ActiveTwin->giveUpIfShared();
  if (!Accessed)
    return;
  bool IsAccess = Signal == SIGSEGV || Signal == SIGBUS;
  if (std::optional<Address> Host = unpoison(*Accessed); Host && IsAccess)
    failPoisoned(Thread, *Host);
  bool IsOverflow = IsAccess && Thread.isNearStack(*Accessed);
  if (Thread.ActiveTwin && IsOverflow)
    Thread.ActiveTwin->overflowStack();
  if (Thread.ActiveTwin)
    Thread.ActiveTwin->crash(Signal);
  if (Thread.Running != Side::Device || !IsAccess)
    return;
  checkOverruns();
  if (IsOverflow)
    failTool(fmt::format("{}:{}: the region ran out of stack; raise 'ulimit "
                         "-s' and OMP_STACKSIZE",
                         What.File, What.Line));
  failWild(*this, *Accessed);
}

} // namespace acctwin::runtime
