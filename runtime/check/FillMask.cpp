// Hides the fill pattern from one comparison.
#include "runtime/check/FillMask.h"
#include "lib/session/Session.h"
#include "runtime/device/Arena.h"
#include "runtime/device/Device.h"

namespace acctwin::runtime {

FillMask::FillMask(Address Reference, Address Device, uint64_t Size)
    : Reference(Reference), Device(Device) {
  if (!options().Ieee || Device % 2)
    return;
  uint32_t Word = 0;
  for (Range At{0, sizeof Word}; At.End <= Size;
       At = {At.End, At.End + sizeof Word}) {
    copyBytes(addressOf(&Word), Device + At.Begin, sizeof Word);
    if (!equalBytes(addressOf(&Word), Reference + At.Begin, sizeof Word))
      continue;
    if (Word == UnwrittenPattern * 0x10001U)
      Doubles.append(At);
    else if (Word == UnwrittenFloatPattern * 0x10001U)
      Floats.append(At);
  }
  fill(Doubles, 0);
  fill(Floats, 0);
}

FillMask::~FillMask() {
  fill(Doubles, UnwrittenPattern);
  fill(Floats, UnwrittenFloatPattern);
}

void FillMask::fill(const Runs &Masked, uint16_t Pattern) const {
  for (Range Run : Masked)
    for (Address Buffer : {Reference, Device})
      fillPattern({Buffer + Run.Begin, Buffer + Run.End}, Pattern);
}

} // namespace acctwin::runtime
