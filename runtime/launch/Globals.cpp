// Finds or makes the device's copy of a global variable.
#include "runtime/launch/Globals.h"
#include "runtime/base/Poison.h"
#include "runtime/base/Runs.h"
#include "runtime/launch/Migration.h"

#include <algorithm>

namespace acctwin::runtime {

static Label labelOfGlobal(const Clause &Use) {
  if (Use.isBehindPointer())
    return {Use.Name, &scalarType(ScalarKind::Pointer), IndexOrder::Scalar};
  if (Use.Rank > 0)
    return {Use.Name, Use.Type, IndexOrder::ColumnMajor};
  return {Use.Name, Use.Type,
          Use.Dimensions.empty() ? IndexOrder::Scalar : IndexOrder::RowMajor};
}

static Global makeGlobal(Environment &Device, const Directive &Variable,
                         Range Host) {
  const Clause &Use = Variable.Clauses.at(0);
  Global Result{Use.Name, Host.Begin};
  MappingRef Mapped = Host.empty() ? Device.Table.findTarget(Host.Begin)
                                   : Device.Table.findOverlap(Host);
  if (!Mapped && needsNoCopy(Host.Begin))
    return Result;
  if (!Mapped && Host.empty()) {
    Result.Value = poison(Host.Begin);
    return Result;
  }
  if (!Mapped) {
    Mapped = Result.Temporary =
        Device.makeCopy({Host, Host.Begin, 0, labelOfGlobal(Use)},
                        Contents::FromHost, Variable.place(), nullptr);
    Device.attachFields(*Mapped, nullptr);
    Result.Initial.resize(Host.size());
    Device.Hardware->copyToHost(addressOf(Result.Initial.data()),
                                Mapped->Device, Host.size());
  }
  Result.Value = Mapped->toDevice(Host.Begin);
  Result.Storage = Mapped->Storage;
  return Result;
}

const Global &Globals::find(Environment &Device, const Directive &Variable,
                            Range Host) {
  std::scoped_lock Lock(Mutex);
  auto Known = ByHost.find(Host.Begin);
  if (Known != ByHost.end())
    return Known->second;
  if (Shared)
    Shared->borrowFrom(
        {Host, Host.Begin, 0, labelOfGlobal(Variable.Clauses.at(0))});
  return ByHost.emplace(Host.Begin, makeGlobal(Device, Variable, Host))
      .first->second;
}

std::vector<const Global *> Globals::all() const {
  std::scoped_lock Lock(Mutex);
  std::vector<const Global *> Result;
  Result.reserve(ByHost.size());
  for (const auto &[Host, Used] : ByHost)
    Result.push_back(&Used);
  std::ranges::stable_sort(Result, {}, &Global::Name);
  return Result;
}

void Globals::copyBack(Environment &Device) {
  std::scoped_lock Lock(Mutex);
  for (const auto &[Host, Used] : ByHost) {
    if (!Used.Temporary)
      continue;
    std::vector<std::byte> Final(Used.Initial.size());
    Device.Hardware->copyToHost(addressOf(Final.data()), Used.Value,
                                Final.size());
    for (Range Run : findDifferences(
             addressOf(Final.data()), addressOf(Used.Initial.data()),
             Runs({0, Final.size()}), *Used.Storage->Spelling.Type))
      Device.fetch(*Used.Temporary, {Host + Run.Begin, Host + Run.End},
                   nullptr);
  }
}

} // namespace acctwin::runtime
