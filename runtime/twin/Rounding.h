// Measures a launch's rounding, by running its twin again with other errors.
#pragma once

#include "lib/compare/Sensitivity.h"
#include "runtime/twin/Outputs.h"
#include "runtime/twin/Twin.h"

#include <cfenv>
#include <chrono>

namespace acctwin::runtime {

/// Lives for one launch, under the device's lock.
class RoundingTrials {
public:
  /// Comes before the twin, and has it keep its inputs if they may be needed.
  RoundingTrials(Launch &Region, Twin &Run);
  ~RoundingTrials();

  /// What repeats the computation of \p Written in its reference copy.
  Reruns of(const Output &Written);

  /// Says that some value of the launch was not the same to the last bit.
  void noteDifference() { Past.MayDiffer = true; }
  /// Whether the two sides may round differently. Ask after the twin.
  bool mayDiffer() const;
  /// Whether a trial has finished since the last call of of().
  bool hasMeasured() const { return HasMeasured; }

private:
  struct Record {
    uint64_t Launches = 0;
    bool MayDiffer = false;
    unsigned Failures = 0; ///< Times that every trial was run in vain.
    std::map<std::pair<std::string, uint64_t>, KnownRounding> Known;
  };

  unsigned lastTrial() const;
  bool runTrial(unsigned Trial, const std::function<void()> &Look);
  /// Returns whether the twin finished.
  bool repeatTwin(unsigned Trial);
  void flipLastBits(unsigned Trial) const;
  void keepResults(unsigned Trial);

  Launch &Region;
  Twin &Run;
  Record &Past;
  std::fenv_t Environment; ///< The program's.
  std::chrono::steady_clock::time_point Start;
  std::chrono::nanoseconds Patience{};
  bool HasMeasured = false;
  /// What trials left in the blocks that they may write, for later variables.
  std::map<unsigned, std::vector<std::pair<Address, std::string>>> Results;
};

} // namespace acctwin::runtime
