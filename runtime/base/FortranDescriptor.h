// The memory that one of Flang's array descriptors stands for.
#pragma once

#include "runtime/base/Address.h"

#include <functional>
#include <span>

namespace acctwin::runtime {

/// The start of a CFI_cdesc_t (Fortran 2018, 18.5.3), as Flang lays it out.
struct FortranDescriptor {
  struct Dimension {
    int64_t Lower;
    int64_t Extent;
    int64_t Stride; ///< In bytes.
  };

  Address Base;
  uint64_t ElementSize;
  int32_t Version;
  uint8_t Rank;
  int8_t Type;
  uint8_t Attribute;

  /// They follow the fields above.
  std::span<const Dimension> dimensions() const {
    return {reinterpret_cast<const Dimension *>(this + 1), Rank};
  }
  /// 0 if there is no data.
  uint64_t byteCount() const;
  /// The least range that holds every element.
  Range extent() const;
  /// Calls \p Visit on each run of adjacent elements, in the array's order.
  void forEachRun(const std::function<void(Range)> &Visit) const;
};

} // namespace acctwin::runtime
