// Lets a region copy a struct of which only some members have values.
#include "runtime/track/CopiedGaps.h"
#include "runtime/device/Device.h"
#include "runtime/track/ReferenceCopy.h"

namespace acctwin::runtime {

static bool holds(Range Memory, uint16_t Pattern) {
  for (Address At = Memory.Begin; At < Memory.End; ++At)
    if (!equalBytes(At, addressOf(&Pattern) + At % 2, 1))
      return false;
  return true;
}

void acceptCopiedGaps(Block &Storage, Range Part) {
  const ElementType &Type = *Storage.Spelling.Type;
  if (Type.isScalar())
    return;
  ReferenceCopy &Reference = referenceOf(Storage);
  Address OnDevice = Storage.read(Part);
  Runs Gaps;
  for (Range Run :
       findDifferences(OnDevice, Reference.begin(), Runs(Part), Type)) {
    Range Stored{OnDevice + Run.Begin, OnDevice + Run.End};
    if (Run.size() >= Type.size() || !(holds(Stored, UnwrittenPattern) ||
                                       holds(Stored, UnwrittenFloatPattern)))
      continue;
    Reference.align(Run);
    Gaps.append(Run);
  }
  // Memory with no host copy is told by the pattern alone.
  if (Reference.snapshot())
    Reference.markUnwritten(Gaps);
}

} // namespace acctwin::runtime
