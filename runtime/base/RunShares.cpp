// Work is counted in bytes that could be read in a row in the same time.
#include "runtime/base/RunShares.h"
#include "lib/compare/Shares.h"

namespace acctwin::runtime {

/// A run begins with a miss of the cache.
constexpr uint64_t WorkForEachRun = 1024;
constexpr uint64_t WorkOfWindow = Shares::LeastBytes / 4;

RunShares::RunShares(std::span<const Runs *const> Sets, uint64_t Grain) {
  for (size_t Set = 0; Set < Sets.size(); ++Set) {
    uint64_t Full = Work;
    Range *Open = nullptr;
    for (Range Rest : *Sets[Set])
      for (Work += WorkForEachRun; !Rest.empty();) {
        if (!Open || (Work >= Full && Rest.Begin >= Open->End)) {
          Open = &Windows
                      .emplace_back(Set, Range{Rest.Begin & -Grain, 0},
                                    Work - WorkForEachRun)
                      .Offsets;
          Full = Work + WorkOfWindow;
        }
        uint64_t Room = Work < Full ? Full - Work : 1;
        Open->End =
            (std::min(Rest.End, Rest.Begin + Room) + Grain - 1) & -Grain;
        uint64_t Taken = std::min(Rest.End, Open->End) - Rest.Begin;
        Rest.Begin += Taken;
        Work += Taken;
      }
  }
}

void RunShares::forEach(const std::function<void(size_t)> &Visit) const {
  Shares Cut(Work, 1);
  Cut.forEach([&](size_t Share) {
    for (auto Next = std::ranges::lower_bound(Windows, Cut.begin(Share), {},
                                              &Window::WorkBefore);
         Next != Windows.end() && Next->WorkBefore < Cut.end(Share); ++Next)
      Visit(Next - Windows.begin());
  });
}

} // namespace acctwin::runtime
