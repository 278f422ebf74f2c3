// Joins the options, the comparison and the reporter.
#include "lib/session/ValueCheck.h"
#include "lib/compare/QuietArithmetic.h"
#include "lib/compare/Sensitivity.h"
#include "lib/report/Evidence.h"
#include "lib/report/Figures.h"
#include "lib/report/Reporter.h"

#include <cassert>
#include <cmath>

namespace acctwin {

std::vector<Tolerance> tolerancesOf(const Variable &What, const Options &Chosen,
                                    bool HasDefaults) {
  std::vector<Tolerance> Result;
  for (const Member &Field : What.Type->members())
    Result.push_back(Chosen.toleranceFor(What.Name, Field.Suffix)
                         .value_or(HasDefaults ? defaultTolerance(Field.Kind)
                                               : Tolerance()));
  return Result;
}

static ComparisonRules rulesFor(const Variable &What, const Sides &Between,
                                Reporter &Out, Figures *Drawn) {
  QuietArithmetic Quiet;
  const Options &Chosen = Out.options();
  ComparisonRules Rules{.Ieee = Chosen.Ieee,
                        .Simd = Chosen.Simd,
                        .SampleLimit = Chosen.valuesPerFinding()};
  if (Chosen.PatchAll)
    Rules.Patch = PatchMode::Differing;
  else if (Chosen.Patch)
    Rules.Patch = PatchMode::Failing;
  if (Chosen.Skip)
    Rules.SkipsSample = [&Out] { return Out.skipsValue(); };
  if (Drawn)
    Rules.OnFailure = std::bind_front(&Figures::addFailure, Drawn);
  Rules.Tolerances = tolerancesOf(What, Chosen, Between.HasDefaults);
  return Rules;
}

struct ValueCheck::State {
  Variable What;
  Sides Between;
  Reporter &Out;
  std::unique_ptr<Figures> Drawn =
      Out.wantsFigures() ? std::make_unique<Figures>(What) : nullptr;
  Comparison Engine{*What.Type, rulesFor(What, Between, Out, Drawn.get())};
};

ValueCheck::ValueCheck(const Variable &What, const Sides &Between,
                       Reporter &Out)
    : Self(new State{What, Between, Out}) {}

ValueCheck::~ValueCheck() = default;

bool ValueCheck::needsScale() const { return Self->Engine.needsScale(); }

void ValueCheck::measure(const void *Expected, uint64_t Count) {
  Self->Engine.measure(Expected, Count);
}

void ValueCheck::compare(const void *Expected, void *Actual, uint64_t Count) {
  if (Self->Drawn)
    Self->Drawn->measure(Expected, Actual, Count);
  Self->Engine.compare(Expected, Actual, Count);
}

void ValueCheck::compareWhole(const void *Expected, void *Actual,
                              const EqualPrefixes &Equal) {
  if (Self->Drawn)
    Self->Drawn->measure(Expected, Actual, Self->What.Count);
  const Variable &What = Self->What;
  const Reruns *Source = Self->Between.Source;
  if (!Source)
    return Self->Engine.compareWhole(Expected, Actual, What.Count, Equal);
  Sensitivity Measured(*What.Type, Self->Engine.rules(), Expected, Actual,
                       What.Count, *Source);
  Self->Engine.rules().IsRounding =
      std::bind_front(&Sensitivity::explains, &Measured);
  Self->Engine.compareWhole(Expected, Actual, What.Count, Equal);
  Self->Engine.rules().IsRounding = {};
}

CheckOutcome ValueCheck::finish(const std::function<void(Finding &)> &Explain) {
  const auto &[What, Between, Out, Drawn, Engine] = *Self;
  assert(Engine.elementsCompared() == What.Count);
  ValueCounts Counts{What.Count * What.Type->valuesPerElement()};
  for (const MemberResult &Result : Engine.results()) {
    Counts.Tolerated += Result.Tolerated;
    Counts.Failed += Result.Failed.Count + Result.NonFinite.Count;
  }
  Out.countVariable(What, Counts);

  for (size_t Index = 0; Index < Engine.results().size(); ++Index) {
    const MemberResult &Result = Engine.results()[Index];
    std::optional<DifferenceMap> Map;
    if (Drawn) {
      QuietArithmetic Quiet;
      Out.noteError(What, What.Type->members()[Index].Suffix,
                    Result.Unbounded ? HUGE_VAL
                                     : Drawn->largestDifference(Index),
                    Result.Failed.Count);
      Map = Drawn->takeMap(Index);
    }
    for (const Offenders *Group : {&Result.Failed, &Result.NonFinite}) {
      if (!Group->Count)
        continue;
      Evidence Values{What,
                      What.Type->members()[Index],
                      Result,
                      *Group,
                      Between.Expected,
                      Between.Actual,
                      Map && Group == &Result.Failed ? &*Map : nullptr};
      Finding Found = [&] {
        QuietArithmetic Quiet;
        return Values.finding();
      }();
      // It may run the program's code, so it gets the program's arithmetic.
      if (Explain)
        Explain(Found);
      QuietArithmetic Quiet;
      Out.report(Found, &Values);
    }
  }
  return {Engine.bytesDiffer(), Counts.Failed != 0, Engine.patched()};
}

void countPassed(const Variable &What, const ValueCounts &Counts,
                 Reporter &Out) {
  Out.countVariable(What, Counts);
  if (Out.wantsFigures())
    for (const Member &Field : What.Type->members())
      Out.noteError(What, Field.Suffix, 0, 0);
}

CheckOutcome checkValues(const Variable &What, const void *Expected,
                         void *Actual, const Sides &Between,
                         const std::function<void(Finding &)> &Explain,
                         Reporter &Out) {
  EqualPrefixes Equal(Expected, Actual, What.Count, What.Type->size());
  if (Equal.areWhole() && !Out.options().Ieee) {
    countPassed(What, {What.Count * What.Type->valuesPerElement()}, Out);
    return {};
  }
  ValueCheck Check(What, Between, Out);
  Check.compareWhole(Expected, Actual, Equal);
  return Check.finish(Explain);
}

void adoptRounding(const Variable &What, void *Expected, const void *Actual,
                   const Reruns &Source, Adopted Which) {
  const Options &Chosen = sessionReporter().options();
  ComparisonRules Rules{.Tolerances = tolerancesOf(What, Chosen, true),
                        .Simd = Chosen.Simd};
  Sensitivity Measured(*What.Type, Rules, Expected, Actual, What.Count, Source);
  if (Which == Adopted::AllRounding)
    for (Tolerance &Limit : Rules.Tolerances)
      Limit = {.IsDefault = Limit.IsDefault};
  auto *To = static_cast<std::byte *>(Expected);
  // With no patching, nothing is written there.
  auto *From = static_cast<std::byte *>(const_cast<void *>(Actual));
  Rules.IsRounding = [&](const Leaf &Run, const std::byte *At) {
    if (Measured.explains(Run, At))
      storeValue(Run, loadValue(Run, From + (At - To)), To + (At - To));
    return true;
  };
  Comparison(*What.Type, std::move(Rules)).compare(To, From, What.Count);
}

} // namespace acctwin
