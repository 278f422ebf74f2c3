// The type of an array's elements, flattened to runs of scalars.
//
// A type is described in JSON. A scalar is its ScalarTraits::Name as a JSON
// string, quotes included. A struct is
//
//   {"size":24,"fields":[{"name":"n","offset":0,"type":TYPE,"extents":[3,4]}]}
//
// where "extents" is for array fields only. A bit-field has an integer type
// and "bits":[BIT OFFSET FROM "offset", WIDTH]. A base class or an anonymous
// member has the name "". A struct with "fortran":true is spelt as in Fortran:
// its extents are still the slowest first, and a field may have "first", its
// lower bounds in source order. Other keys are ignored.
#pragma once

#include "lib/types/ScalarKind.h"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace acctwin {

/// Adjacent scalars of one kind within an element.
struct Leaf {
  uint64_t Offset; ///< Bytes from the element's start.
  uint64_t Count;  ///< Scalars; never 0, and 1 for a bit-field.
  uint64_t First;  ///< The first scalar's position among its Member's.
  uint32_t Member; ///< Index into ElementType::members().
  ScalarKind Kind;
  uint8_t Size;      ///< Bytes in a scalar, or bytes that a bit-field touches.
  uint8_t BitOffset; ///< 0 to 7.
  uint8_t BitWidth;  ///< 0 unless this is a bit-field.
};

/// A scalar field, however deeply nested. Findings are per member.
struct Member {
  struct Step {
    std::string Name;
    std::vector<uint64_t> Extents;
    bool IsFortran = false;
    std::vector<int64_t> LowerBounds; ///< In source order; empty for 1 each.
  };
  std::vector<Step> Path; ///< Empty when the element is itself a scalar.
  std::string Suffix;     ///< The path without indices: ".cell.x", or "".
  ScalarKind Kind;
  uint64_t Count; ///< Scalars in one element.

  /// The path to the scalar at \p Position, such as ".cell[2].x".
  std::string spell(uint64_t Position) const;
};

/// Immutable, and so safe to share between threads.
class ElementType {
public:
  static constexpr uint64_t MaxLeaves = 1 << 24;
  static constexpr unsigned MaxDepth = 64;

  /// Throws Error if \p Json is malformed or past the limits above.
  static std::unique_ptr<ElementType> parse(std::string_view Json);

  /// Bytes from one element to the next.
  uint64_t size() const { return Size; }
  /// In order of offset. Padding has no leaf; a union's leaves overlap.
  std::span<const Leaf> leaves() const { return Leaves; }
  std::span<const Member> members() const { return Members; }
  /// Scalars in one element, less pointers. A complex number is one value.
  uint64_t valuesPerElement() const { return Values; }
  bool isScalar() const { return Scalar; }
  bool isUntyped() const {
    return Scalar && Leaves[0].Kind == ScalarKind::Byte;
  }
  bool hasPointers() const { return Pointers; }
  /// The description in a canonical form: equal for equal types.
  const std::string &json() const { return Json; }
  /// For messages: "f64" or "struct(24)".
  std::string name() const;

private:
  friend class TypeParser;

  uint64_t Size = 0;
  uint64_t Values = 0;
  bool Scalar = false;
  bool Pointers = false;
  std::vector<Leaf> Leaves;
  std::vector<Member> Members;
  std::string Json;
};

/// The one object for the type that \p Json describes, so that types can be
/// compared by address. It is never destroyed. Thread-safe, but takes a lock
/// and hashes the text: keep the result.
///
/// Returns null where ElementType::parse() throws, with the cause in \p
/// Problem.
const ElementType *internElementType(std::string_view Json,
                                     std::string *Problem = nullptr);

/// The interned type of a scalar. Takes no lock.
const ElementType &scalarType(ScalarKind Kind);

} // namespace acctwin
