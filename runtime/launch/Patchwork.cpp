// Gathers the mapped parts of a variable, and scatters them again.
#include "runtime/launch/Patchwork.h"
#include "runtime/base/Runs.h"

namespace acctwin::runtime {

/// Copies what two mappings have in common, on the device.
static void copyCommon(const DataAction &Action, const MappingRef &To,
                       const MappingRef &From) {
  Range Common = To->Host.intersect(From->Host);
  Action.Device.orderUse(*To->Storage, Action.On);
  Action.Device.orderUse(*From->Storage, Action.On);
  submit(Action.On,
         [Hardware = Action.Device.Hardware.get(), To, From, Common] {
           Hardware->copyOnDevice(To->toDevice(Common.Begin),
                                  From->toDevice(Common.Begin), Common.size());
         });
  Action.Device.observer().gathered(*To, *From);
}

Patchwork::Patchwork(const DataAction &Action, const Span &Variable)
    : Whole(Action.Device.makeCopy(Variable, Contents::FromHost, Action.Where,
                                   Action.On)) {
  Action.Device.attachFields(*Whole, Action.On);
  Range Rest = Variable.Host;
  while (MappingRef Part = Action.Device.Table.findOverlap(Rest)) {
    copyCommon(Action, Whole, Part);
    Rest.Begin = Part->Host.End;
    Parts.push_back(std::move(Part));
  }
}

void Patchwork::scatter(const DataAction &Action) const {
  if (!Written)
    return;
  Runs Between(Whole->Host);
  for (const MappingRef &Part : Parts) {
    copyCommon(Action, Part, Whole);
    Between.remove(Part->Host);
  }
  for (Range Gap : Between)
    Action.Device.fetch(*Whole, Gap, Action.On);
}

} // namespace acctwin::runtime
