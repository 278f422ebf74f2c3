// A set of offsets that can change a few bytes at a time, in any order.
#pragma once

#include "runtime/base/Runs.h"

namespace acctwin::runtime {

class ByteSet {
public:
  bool empty() const { return Words.empty(); }
  void add(Range Added);
  void remove(Range Removed);
  bool has(uint64_t Offset) const {
    return Offset / 64 < Words.size() && Words[Offset / 64] >> Offset % 64 & 1;
  }
  /// Those of its bytes that are in \p Within.
  Runs runs(Range Within = {0, UINT64_MAX}) const;

private:
  std::vector<uint64_t> Words;
};

} // namespace acctwin::runtime
