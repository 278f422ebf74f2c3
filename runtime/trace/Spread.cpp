// Learns the cost of an iteration from those that have run.
#include "runtime/trace/Spread.h"

namespace acctwin::runtime {

Range Spread::next(uint64_t Spent) {
  uint64_t Left = Trips - Next, Used = Spent - SpentBefore;
  uint64_t Gap = 0, Count = std::max<uint64_t>(Done, 2);
  if (Trips <= FewestIterations) {
    Count = Left;
  } else if (Done && (hasSkipped() || Used > Budget / (2 * Windows))) {
    uint64_t Affordable = (Budget - std::min(Used, Budget)) / (Used / Done + 1);
    uint64_t Size = std::max<uint64_t>(Affordable / WindowsLeft, 2);
    if (Affordable < Left && Size * WindowsLeft < Left) {
      Count = Size;
      Gap = Left / WindowsLeft - Size;
      if (WindowsLeft > 1) {
        Gap = Gap / 2 + Seed * 0x9E3779B97F4A7C15 % (Gap + 1);
        --WindowsLeft;
      }
    }
  }
  Range Window{Next + Gap, Next + Gap + std::min(Count, Left - Gap)};
  Next = Window.End;
  Done += Window.size();
  return Window;
}

} // namespace acctwin::runtime
