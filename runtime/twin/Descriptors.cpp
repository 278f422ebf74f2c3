// A descriptor that was copied from data holds a device's address, which no
// load in the twin has translated.
#include "runtime/twin/Descriptors.h"

namespace acctwin::runtime {

void forEachElement(const FortranDescriptor &Data,
                    const std::function<void(Range)> &Visit) {
  if (Data.byteCount())
    Data.forEachRun([&](Range Run) {
      for (Address At = Run.Begin; At < Run.End; At += Data.ElementSize)
        Visit({At, At + Data.ElementSize});
    });
}

Address lendDescriptor(Twin &Run, FortranDescriptor &Data,
                       abi::DescriptorUse Use) {
  constexpr int8_t DerivedType = 42, OtherType = -1;
  using enum abi::DescriptorUse;
  // Flang's runtime would follow the pointers in its components.
  if (Use != Inquires && (Data.Type == DerivedType || Data.Type == OtherType))
    Run.end(Twin::Ending::Skipped,
            "it gives Flang's runtime a value of a derived type");
  if ((Use == Alters || (Use == Writes && !Data.Base)) &&
      !Run.isOnStack(addressOf(&Data)))
    Run.end(Twin::Ending::Skipped,
            "it has Flang's runtime change a descriptor in the device's data");
  // A constant's descriptor may be read-only.
  Address Held = Data.Base;
  if (Address Own = Strand::current()->translate(Held, nullptr); Own != Held) {
    if (!Context::Current->isOnStack(addressOf(&Data)))
      Strand::current()->giveUpIfShared();
    Data.Base = Own;
  }
  return Held;
}

void takeBackDescriptor(Twin &Run, FortranDescriptor &Data, Address Held) {
  if (Data.Base == Held || !Data.Base)
    return;
  if (Data.Base == Strand::current()->translate(Held, nullptr)) {
    Data.Base = Held;
    return;
  }
  Run.adopt({Data.Base, Data.Base + Data.byteCount()});
}

} // namespace acctwin::runtime
