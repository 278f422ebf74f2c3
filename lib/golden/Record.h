// What a golden file says about one recorded variable.
#pragma once

#include "lib/types/Variable.h"

#include <optional>

namespace acctwin::golden {

/// What made a record.
enum class RecordKind : uint8_t {
  Named,   ///< A call or directive that gave a name.
  Unnamed, ///< A call with five arguments; its name is only a label.
  Region,  ///< A compute region, under `regions`.
};

struct Record {
  static constexpr uint64_t MaxElementSize = uint64_t{1} << 30;
  static constexpr size_t MaxDimensions = 64;

  RecordKind Kind = RecordKind::Named;
  std::string Name;
  std::string File;
  uint32_t Line = 0;
  std::string Function;

  std::string RegionFunction;
  uint32_t RegionOrdinal = 0;
  uint64_t Launch = 0;

  std::string TypeJson;
  uint64_t ElementSize = 1;
  uint64_t Count = 0;
  IndexOrder Order = IndexOrder::RowMajor;
  std::vector<int64_t> InnerExtents;
  std::vector<int64_t> LowerBounds;
  int64_t First = 0;

  // Where a reader found the record; these are not encoded.
  uint64_t Number = 0; ///< From 1.
  uint64_t Offset = 0;
  uint64_t ValuesOffset = 0;

  /// A record of \p What, with no region.
  static Record of(RecordKind Kind, const Variable &What);

  /// Views of this record.
  Place place() const { return {File, Line, Function}; }
  Variable variable(const ElementType &Type) const;

  uint64_t bytes() const { return Count * ElementSize; }

  /// Equal for the records of one name, or of one variable of one region.
  std::string series() const;
  /// Equal for the records that match one another, in order: the series and,
  /// for a region, the launch. The place is no part of it.
  std::string key() const;

  /// The extents in source order, or just the count if the elements do not
  /// fill whole rows. Empty for a scalar.
  std::vector<uint64_t> extents() const;

  std::string encode() const;
  /// Empty if \p Payload is malformed. The type is not parsed.
  static std::optional<Record> decode(std::string_view Payload);
};

} // namespace acctwin::golden
