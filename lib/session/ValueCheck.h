// Checks a variable against expected values that may arrive in pieces.
#pragma once

#include "lib/compare/Tolerance.h"
#include "lib/types/Variable.h"

#include <functional>
#include <optional>

namespace acctwin {

class EqualPrefixes;
class Reporter;
struct Options;
struct Reruns;
struct ValueCounts;

/// The process's reporter. Starts the session if need be.
Reporter &sessionReporter();

/// What is compared with what. A view.
struct Sides {
  /// As in "'a' differs between golden and actual" and "golden 1  actual 2".
  std::string_view Expected = "golden";
  std::string_view Actual = "actual";
  /// Where the options give no tolerance, use defaultTolerance() and not none.
  bool HasDefaults = false;
  /// If set, measures the rounding of values that fail a default tolerance.
  const Reruns *Source = nullptr;
};

/// One comparison of one variable, under the reporter's options:
///
///   ValueCheck Check(What);
///   if (Check.needsScale())
///     for (each piece) Check.measure(Expected, Count);
///   for (each piece) Check.compare(Expected, Actual, Count);
///   Check.finish();
///
/// Pieces are whole elements, in order, at any alignment; counts are in
/// elements. No piece is kept, and memory is bounded by `report=n`. One thread
/// uses an object; several objects may work at once. Ignores `disable`.
class ValueCheck {
public:
  /// What the views in \p What and \p Between refer to must outlive the object.
  explicit ValueCheck(const Variable &What, const Sides &Between = {},
                      Reporter &Out = sessionReporter());
  ~ValueCheck();

  /// Whether a `norm` tolerance applies, so that measure() must see all the
  /// expected values before compare() sees any.
  bool needsScale() const;
  void measure(const void *Expected, uint64_t Count);

  /// Compares the next \p Count elements. Only `patch` and `patchall` write to
  /// \p Actual, and never to its pointers or padding.
  void compare(const void *Expected, void *Actual, uint64_t Count);
  /// In place of the three calls above, for buffers that are whole.
  void compareWhole(const void *Expected, void *Actual,
                    const EqualPrefixes &Equal);

  /// Counts the values, and reports a finding for each member that failed. Call
  /// it once, after all What.Count elements; it may not return under `stop`.
  ///
  /// \p Explain, if given, may change each finding before it is reported.
  CheckOutcome finish(const std::function<void(Finding &)> &Explain = {});

private:
  struct State;
  std::unique_ptr<State> Self;
};

/// A ValueCheck of buffers that are whole. When their bytes are equal it takes
/// no lock and allocates nothing, unless `ieee`, `verbose` or `json` is on.
CheckOutcome checkValues(const Variable &What, const void *Expected,
                         void *Actual, const Sides &Between = {},
                         const std::function<void(Finding &)> &Explain = {},
                         Reporter &Out = sessionReporter());

/// One for each member. See Sides::HasDefaults.
std::vector<Tolerance> tolerancesOf(const Variable &What, const Options &Chosen,
                                    bool HasDefaults);

/// Counts a variable that has passed with no error worth drawing.
void countPassed(const Variable &What, const ValueCounts &Counts,
                 Reporter &Out);

/// Which differences adoptRounding() removes.
enum class Adopted : uint8_t {
  AllRounding,
  BeyondTolerance, ///< Smaller ones stay, and add up.
};

/// Gives \p Expected the values of \p Actual that differ from it only by
/// rounding, unless the options give them a tolerance. Reports nothing.
void adoptRounding(const Variable &What, void *Expected, const void *Actual,
                   const Reruns &Source, Adopted Which);

} // namespace acctwin
