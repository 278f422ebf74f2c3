// Addresses as integers, so that they may be shifted outside their object.
#pragma once

#include <cstdint>
#include <cstring>

namespace acctwin::runtime {

using Address = std::uintptr_t;

inline Address addressOf(const void *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}
inline void *pointerTo(Address Where) {
  return reinterpret_cast<void *>(Where);
}

inline void copyBytes(Address To, Address From, uint64_t Size) {
  if (Size)
    std::memmove(pointerTo(To), pointerTo(From), Size);
}
inline bool equalBytes(Address Left, Address Right, uint64_t Size) {
  return !Size || !std::memcmp(pointerTo(Left), pointerTo(Right), Size);
}

/// These work at any alignment, as in a packed struct.
inline Address loadPointer(Address Slot) {
  Address Value = 0;
  copyBytes(addressOf(&Value), Slot, sizeof Value);
  return Value;
}
inline void storePointer(Address Slot, Address Value) {
  copyBytes(Slot, addressOf(&Value), sizeof Value);
}

/// Addresses or offsets from Begin up to, but not including, End.
struct Range {
  uint64_t Begin = 0;
  uint64_t End = 0;

  uint64_t size() const { return End - Begin; }
  bool empty() const { return End <= Begin; }
  bool contains(uint64_t Point) const { return Begin <= Point && Point < End; }
  bool contains(Range Other) const {
    return Begin <= Other.Begin && Other.End <= End;
  }
  Range intersect(Range Other) const {
    return {Begin > Other.Begin ? Begin : Other.Begin,
            End < Other.End ? End : Other.End};
  }
  Range shifted(uint64_t By) const { return {Begin + By, End + By}; }
  bool overlaps(Range Other) const { return !intersect(Other).empty(); }
  bool operator==(const Range &) const = default;
};

/// The \p Size bytes at \p Begin, as far as there are addresses.
inline Range rangeOf(const void *Begin, uint64_t Size) {
  Address First = addressOf(Begin);
  return {First, First + (Size < ~First ? Size : ~First)};
}

} // namespace acctwin::runtime
