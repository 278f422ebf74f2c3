// A map from disjoint ranges of addresses to values.
#pragma once

#include "runtime/base/Address.h"

#include <map>

namespace acctwin::runtime {

/// Every call but forEach() takes logarithmic time. Not thread-safe.
template <class Value> class IntervalMap {
public:
  /// Fails, changing nothing, if \p Key is empty or overlaps another.
  bool insert(Range Key, Value Added) {
    if (Key.empty() || findOverlap(Key))
      return false;
    ByEnd.emplace(Key.End, Entry{Key.Begin, std::move(Added)});
    return true;
  }

  /// Removes the entry that holds \p Inside, if there is one.
  bool erase(Address Inside) {
    auto Found = ByEnd.upper_bound(Inside);
    if (Found == ByEnd.end() || Found->second.Begin > Inside)
      return false;
    ByEnd.erase(Found);
    return true;
  }

  /// The lowest entry that shares an address with \p Key, or null.
  const Value *findOverlap(Range Key) const {
    auto Found = ByEnd.upper_bound(Key.Begin);
    if (Key.empty() || Found == ByEnd.end() || Found->second.Begin >= Key.End)
      return nullptr;
    return &Found->second.Held;
  }
  const Value *find(Address Inside) const {
    return findOverlap({Inside, Inside + 1});
  }

  /// All that has no entry around \p Point; empty if it has one.
  Range gapAround(Address Point) const {
    auto Next = ByEnd.upper_bound(Point);
    if (Next != ByEnd.end() && Next->second.Begin <= Point)
      return {};
    return {Next == ByEnd.begin() ? 0 : std::prev(Next)->first,
            Next == ByEnd.end() ? UINT64_MAX : Next->second.Begin};
  }

  /// In order of address.
  template <class Function> void forEach(Function Visit) const {
    for (const auto &[End, Item] : ByEnd)
      Visit(Item.Held);
  }
  size_t size() const { return ByEnd.size(); }

private:
  struct Entry {
    Address Begin;
    Value Held;
  };
  std::map<Address, Entry> ByEnd;
};

} // namespace acctwin::runtime
