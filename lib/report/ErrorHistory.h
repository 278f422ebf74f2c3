// Each variable's largest error over a run, in bounded memory.
#pragma once

#include "lib/types/Variable.h"

#include <map>
#include <tuple>

namespace acctwin {

/// What one comparison came to.
struct ErrorPoint {
  uint64_t Launch = 0; ///< For a compare call, its number at that place.
  /// The largest absolute difference, tolerated or not. Infinite if one side
  /// has a NaN or infinity that the other lacks.
  double Difference = 0;
  uint64_t Failed = 0; ///< Values.

  /// A failure outranks any difference that passed.
  bool isWorseThan(const ErrorPoint &Other) const {
    return std::pair(Failed > 0, Difference) >
           std::pair(Other.Failed > 0, Other.Difference);
  }
};

/// The comparisons of one variable at one place.
struct ErrorSeries {
  static constexpr size_t MostPoints = 128;

  bool OfLaunches = false; ///< Or else of compare calls.
  uint64_t Comparisons = 0;
  /// Each point is the worst of this many comparisons in a row.
  uint64_t Stride = 1;
  std::vector<ErrorPoint> Points;
};

/// File, line and variable.
using SeriesKey = std::tuple<std::string, uint32_t, std::string>;

/// Not thread-safe.
class ErrorHistory {
public:
  /// Some programs make a new name for each step.
  static constexpr size_t MostSeries = 2000;

  using Entry = std::pair<const SeriesKey, ErrorSeries>;

  /// Adds a comparison of the member \p Suffix of \p What. Returns the series
  /// if it should be written now, lest a crash lose it: when it first fails,
  /// and each time that it has doubled in length.
  const Entry *add(const Variable &What, std::string_view Suffix,
                   double Difference, uint64_t Failed);

  /// The series in which any value has differed.
  std::vector<const Entry *> differing() const;
  /// Whether a variable that differed found no room.
  bool isIncomplete() const { return Incomplete; }

private:
  std::map<SeriesKey, ErrorSeries> All;
  bool Incomplete = false;
};

} // namespace acctwin
