// The first step in comparing whole buffers, and the only one if they are
// equal.
#pragma once

#include "lib/compare/Shares.h"

#include <array>
#include <cstring>

namespace acctwin {

/// How far two buffers have equal bytes in each of their shares. The search
/// stops a little before a share's first difference, so that what goes on from
/// there makes one pass over memory in all.
class EqualPrefixes {
public:
  EqualPrefixes(const void *Left, const void *Right, uint64_t Count,
                uint64_t Size)
      : Cut(Count, Size) {
    constexpr uint64_t StepBytes = 64 << 10;
    uint64_t Step = (StepBytes / 64 / std::max<uint64_t>(Size, 1) + 1) * 64;
    Cut.forEach([&](size_t Share) {
      uint64_t At = Cut.begin(Share);
      for (uint64_t End = Cut.end(Share); At < End;) {
        uint64_t Taken = std::min(Step, End - At);
        if (Size && std::memcmp(static_cast<const char *>(Left) + At * Size,
                                static_cast<const char *>(Right) + At * Size,
                                Taken * Size) != 0)
          break;
        At += Taken;
      }
      Ends[Share] = At;
    });
  }

  const Shares &shares() const { return Cut; }
  /// The element at which the search of \p Share stopped.
  uint64_t end(size_t Share) const { return Ends[Share]; }
  bool areWhole() const {
    for (size_t Share = 0; Share < Cut.size(); ++Share)
      if (Ends[Share] != Cut.end(Share))
        return false;
    return true;
  }

private:
  Shares Cut;
  std::array<uint64_t, Shares::Most> Ends;
};

/// As memcmp(), in shares.
inline bool areEqual(const void *Left, const void *Right, uint64_t Size) {
  return Size < 2 * Shares::LeastBytes
             ? std::memcmp(Left, Right, Size) == 0
             : EqualPrefixes(Left, Right, Size, 1).areWhole();
}

} // namespace acctwin
