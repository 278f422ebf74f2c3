// Compares two typed buffers, member by member. Prints nothing.
#pragma once

#include "lib/compare/EqualPrefixes.h"
#include "lib/compare/Judge.h"
#include "lib/compare/Scale.h"
#include "lib/compare/Tolerance.h"

#include <functional>

namespace acctwin {

enum class PatchMode : uint8_t { None, Failing, Differing };

struct ComparisonRules {
  std::vector<Tolerance> Tolerances; ///< One for each of the type's members.
  bool Ieee = false;
  PatchMode Patch = PatchMode::None;
  SimdPath Simd = widestSimdPath();
  /// The most samples to keep in one Offenders.
  uint64_t SampleLimit = 0;
  /// If set, is asked about each offending value; true keeps no sample of it.
  std::function<bool()> SkipsSample;
  /// If set, is told the member and the Sample::Index of each failed value.
  std::function<void(uint32_t, uint64_t)> OnFailure;
  /// If set, is given the address of each expected value that fails a default
  /// tolerance; true tolerates it.
  std::function<bool(const Leaf &, const std::byte *)> IsRounding;
};

struct Sample {
  /// The element's position times Member::Count, plus the position within it.
  uint64_t Index;
  Value Expected;
  Value Actual;
  Judgement Found;
};

/// The values of one member that drew one verdict.
struct Offenders {
  uint64_t Count = 0;
  std::vector<Sample> Samples;
};

struct MemberResult {
  Tolerance Limit;
  uint64_t Tolerated = 0;
  Offenders Failed;
  Offenders NonFinite;

  /// Failed values that no tolerance would pass: a NaN or infinity on one side.
  uint64_t Unbounded = 0;
  // The largest gaps among the other failed values.
  long double LargestDifference = 0;
  long double LargestRelative = 0; ///< Infinite if zero was expected.
  Bits LargestUlps = 0;
};

/// Takes the buffers in pieces of whole elements, in order and at any
/// alignment. The result does not depend on the pieces or on the SIMD path.
/// Pointers and padding are neither compared nor patched.
class Comparison {
public:
  Comparison(const ElementType &Type, ComparisonRules Rules);

  /// Whether measure() must see every expected value before compare() begins.
  bool needsScale() const;
  void measure(const void *Expected, uint64_t Count);
  void compare(const void *Expected, void *Actual, uint64_t Count);
  /// Takes whole buffers in place of the calls above, and goes on from \p
  /// Equal. Values that pass are read once, in shares.
  void compareWhole(const void *Expected, void *Actual, uint64_t Count,
                    const EqualPrefixes &Equal);

  ComparisonRules &rules() { return Rules; }
  /// One for each of the type's members.
  std::span<const MemberResult> results() const { return Results; }
  uint64_t elementsCompared() const { return Elements; }
  bool bytesDiffer() const { return BytesDiffer; }
  bool patched() const { return Patched; }

private:
  /// Adjacent scalars in both buffers.
  struct Stretch {
    const Leaf &Run;
    const std::byte *Expected;
    std::byte *Actual;
    uint64_t Count;
    uint64_t FirstIndex; ///< As in Sample::Index.
  };

  /// Measures groups from all over the buffer, for a lower bound on the scale.
  void measureSample(const std::byte *Expected, uint64_t Count);
  void compareElements(const std::byte *Expected, std::byte *Actual,
                       uint64_t Count);
  void compareStructs(const std::byte *Expected, std::byte *Actual,
                      uint64_t Count);
  /// Passes GroupSize structs if the screen passes all their members.
  bool screenStructs(const std::byte *Expected, const std::byte *Actual);
  void compareStruct(const std::byte *Expected, std::byte *Actual,
                     uint64_t Position);
  void compareStretch(const Stretch &Values);
  void compareValue(const Stretch &Values, uint64_t Position, Limits &Within);
  void record(Offenders &Group, const Sample &Offender) const;
  Limits limitsOf(uint32_t MemberIndex) const;
  /// What the screen may pass.
  Limits screenLimits(const Limits &Within) const;

  const ElementType &Type;
  ComparisonRules Rules;
  std::vector<Scale> Scales;
  std::vector<MemberResult> Results;
  // Scratch space for one member of a group of structs.
  std::vector<std::byte> ExpectedColumn, ActualColumn;
  /// Set while Scales are only lower bounds, which can pass a value and cannot
  /// fail one.
  const void *Unmeasured = nullptr;
  uint64_t UnmeasuredCount = 0;
  uint64_t Elements = 0;
  bool BytesDiffer = false;
  bool Patched = false;
};

} // namespace acctwin
