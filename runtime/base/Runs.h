// Sets of bytes within a block, and the search for those that differ.
#pragma once

#include "lib/types/ElementType.h"
#include "runtime/base/Address.h"

#include <algorithm>

namespace acctwin::runtime {

/// As copyBytes(), on several threads if that pays. The two must not overlap.
void copyLarge(Address To, Address From, uint64_t Size);

/// Offsets, held as sorted ranges that neither overlap nor touch.
class Runs {
public:
  Runs() = default;
  explicit Runs(Range Only) { append(Only); }

  auto begin() const { return Items.begin(); }
  auto end() const { return Items.end(); }
  bool empty() const { return Items.empty(); }
  size_t size() const { return Items.size(); }
  /// The least range that holds them all.
  Range extent() const {
    return empty() ? Range() : Range{Items.front().Begin, Items.back().End};
  }

  uint64_t byteCount() const;
  /// 0 if it is empty.
  uint64_t hash() const;
  bool operator==(const Runs &) const = default;

  // These take logarithmic time, beside that of the result.
  bool overlaps(Range Part) const;
  bool contains(Range Part) const;
  Runs within(Range Part) const;
  /// Calls \p Visit on each run of that.
  void forEachWithin(Range Part, auto Visit) const {
    for (auto Next =
             std::ranges::upper_bound(Items, Part.Begin, {}, &Range::End);
         Next != end() && Next->Begin < Part.End; ++Next)
      Visit(Next->intersect(Part));
  }

  /// \p Added must not start before the last run does.
  void append(Range Added) {
    if (Added.empty())
      return;
    // push_back() would take it through the stack, and stall on the way.
    if (Items.empty() || Items.back().End < Added.Begin)
      Items.emplace_back().Begin = Added.Begin;
    else if (Items.back().End >= Added.End)
      return;
    Items.back().End = Added.End;
  }
  void add(const Runs &Other);
  void remove(Range Removed);
  void remove(const Runs &Other);
  /// Keeps only what is also in \p Other.
  void keep(const Runs &Other);

  void shift(uint64_t By);

  /// Copies these bytes from the buffer at \p From to the buffer at \p To, long
  /// runs on several threads.
  void copy(Address To, Address From) const;

private:
  std::vector<Range> Items;
};

/// The scalars among \p Within whose bytes differ between the arrays of \p Type
/// at \p Left and \p Right. Half of a number is never a change, so each is
/// given whole, as far as \p Within holds it.
Runs findDifferences(Address Left, Address Right, const Runs &Within,
                     const ElementType &Type);

} // namespace acctwin::runtime
