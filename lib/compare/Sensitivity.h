// Tells rounding from bugs, by how far each value moves when the code that
// computed it runs again with other rounding.
#pragma once

#include "lib/compare/Comparison.h"

#include <map>
#include <set>

namespace acctwin {

/// How far rounding was seen to move the values of a variable, by byte offset.
/// A later difference that is within both limits needs no rerun.
struct KnownRounding {
  struct Reach {
    long double Absolute;
    long double Relative;
  };
  std::map<uint64_t, Reach> ByOffset;
};

/// The computation that gave a buffer of expected values.
struct Reruns {
  /// Trials from this one on differ only in the random errors that they draw.
  static constexpr unsigned FirstRandom = 4;

  /// Puts the results of one trial in that buffer, calls the function, and puts
  /// the expected values back. Trial 0 rounds as the first run did, and each
  /// later one in a way of its own. A trial that cannot finish calls nothing.
  /// Returns false once there are no more trials.
  std::function<bool(unsigned Trial, const std::function<void()> &Look)> Run;
  KnownRounding *Known = nullptr; ///< May be null.
};

/// Serves one comparison of whole buffers, which must outlive it.
class Sensitivity {
public:
  /// A difference of up to this many times a value's own movement is rounding.
  static constexpr int Margin = 4;
  /// Like errors move a solver's results by very unlike amounts, and a few
  /// trials miss the largest. Their spread is then the margin, up to this.
  static constexpr int WidestMargin = 256;
  /// A solver's error also leaps between elements. So the movements of this
  /// many on each side count too, if those differ as well.
  static constexpr uint64_t Neighbours = 8;

  /// Only members whose tolerance has Tolerance::IsDefault are measured.
  Sensitivity(const ElementType &Type, const ComparisonRules &Rules,
              const void *Expected, const void *Actual, uint64_t Count,
              const Reruns &Source);

  /// Whether the value of \p Run at \p At, in the expected buffer, is within
  /// its tolerance or differs only by rounding. Ask in order of elements.
  bool explains(const Leaf &Run, const std::byte *At);

private:
  /// A value that is outside its tolerance.
  struct Suspect {
    const Leaf *Run;
    uint64_t Offset;
    Judgement Found;
    Value Unmoved; ///< In trial 0.
    /// Of its movements in the random trials, but for 0.
    double Least = 0, Most = 0;
    bool IsExplained = false;
  };

  std::vector<Suspect> findSuspects(uint64_t FirstElement);
  bool isKnown(const Suspect &Each) const;
  bool isWithin(const Suspect &Each, long double Reach);
  bool hasMovedEnough(Suspect &Each, unsigned Trial);
  long double reachAround(std::span<const Suspect> All, size_t Index) const;
  void measure(std::vector<Suspect> &Suspects);

  const ElementType &Type;
  const ComparisonRules Rules;
  const std::byte *Expected;
  const std::byte *Actual;
  const uint64_t Count;
  const Reruns &Source;
  uint64_t Searched = 0; ///< Elements before this one have been looked at.
  bool HasFailed = false;
  std::set<std::pair<uint64_t, const Leaf *>> Unexplained;
};

} // namespace acctwin
