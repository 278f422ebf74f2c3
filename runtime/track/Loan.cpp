// Lends values to a reference copy, and sees which of them a region overwrites.
#include "runtime/track/Loan.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"
#include "runtime/track/FillPattern.h"

namespace acctwin::runtime {

Loan::Loan(TrackedBlock &To, bool MayStand) : To(To) {
  Stopwatch Timer(Phase::Upkeep);
  To.IsOnLoan = true;
  if (!MayStand)
    To.recall();
  else if (!To.Standing)
    To.Standing = StandingLoan::open(To);
  Standing = To.Standing;
  if (Standing || To.isClear())
    return;
  Address Begin = To.Storage.begin();
  ledger().forEach(
      To.Storage.memory(), [&](Range Bytes, State Now, const MarkRef &Why) {
        Range Run = Bytes.shifted(-Begin);
        if (isBehind(Now))
          Behind.append(Run);
        if (runtime::isUnset(Now))
          Unset.append(Run);
        if (isBehind(Now) || runtime::isUnset(Now))
          Lent.append(Run);
        if (Now == State::Unsure)
          Unsure.append(Run);
        else if (Now == State::Stale ||
                 (Now == State::Unset && !Why->MovedAt.File.empty()))
          Carried.push_back({Bytes, Now, Why});
      });
  if (Runs Hosted = Lent.empty() ? Runs() : To.hostedBytes();
      !Lent.empty() && !Hosted.contains(Lent.extent())) {
    UnsetAndNotLent = Unset;
    UnsetAndNotLent.remove(Hosted);
    Lent.keep(Hosted);
    Behind.keep(Hosted);
  }
  HadDoubtfulValues = !Behind.empty() || !Unsure.empty() || !Carried.empty();
  if (needsOrder())
    To.Earlier.forget();
  lendAgain();
}

Loan::~Loan() {
  To.IsOnLoan = false;
  if (!Standing || Standing != To.Standing)
    return;
  Standing->close(Sifted);
  if (!Standing->hash())
    To.recall();
}

void Loan::lendAgain() {
  Lent.copy(To.Reference.begin(), To.Reference.snapshot());
}

const Runs &Loan::unset() const {
  if (Standing && Unset.empty())
    Unset = Standing->unset();
  return Unset;
}

Runs Loan::blankWithin(const Runs &Parts) const {
  constexpr uint64_t Long = 4096;
  Runs Blank, Result;
  if (Standing) {
    for (Range Part : Parts)
      if (Part.size() >= Long)
        Standing->addUnsetGroups(Part, Blank);
  } else {
    Blank = Lent;
    Blank.keep(Unset);
    Blank.keep(Parts);
  }
  for (Range Run : Blank)
    if (Run.size() >= Long)
      Result.append(Run);
  return Result;
}

void Loan::clear(const Runs &Blank) const {
  if (!Standing || Standing->lends())
    return Blank.copy(To.Reference.begin(), To.Reference.snapshot());
  for (Range Run : Blank)
    fillPattern(Run.shifted(To.Reference.begin()), Standing->fill());
}

bool Loan::isClear(const Runs &Blank) const {
  if (!Standing || Standing->lends())
    return To.differences(To.Reference.begin(), To.Reference.snapshot(), Blank)
        .empty();
  return std::ranges::all_of(Blank, [&](Range Run) {
    return holdsOnly(Run.shifted(To.Reference.begin()), Standing->fill());
  });
}

uint64_t Loan::hashOfUnset() const {
  return Standing ? Standing->hash() : Unset.hash();
}

Runs Loan::unsent() const {
  return To.differences(To.Reference.snapshot(),
                        To.Storage.read(Behind.extent()), Behind);
}

void Loan::noteOverwritten(const Runs &Bytes) {
  Lent.remove(Bytes);
  Behind.remove(Bytes);
  ledger().apply(Event::Write, To.Storage.begin(), Bytes);
}

void Loan::takeBack(bool MayBeWritten) {
  Address Values = To.Reference.begin();
  if (MayBeWritten) {
    noteOverwritten(To.differences(Values, To.Reference.snapshot(), Lent));
    noteOverwritten(
        To.differences(Values, To.Storage.read(Unsure.extent()), Unsure));
  }
  Lent.copy(Values, To.Storage.read(Lent.extent()));
}

void Loan::settle(bool MayBeWritten) {
  if (!MayBeWritten)
    return;
  // A twin that stored the very value that it was lent left no trace, but the
  // kernel's store did.
  Runs Stored = To.differences(To.Storage.read(Lent.extent()),
                               To.Reference.begin(), Lent);
  Stored.copy(To.Reference.begin(), To.Reference.snapshot());
  noteOverwritten(Stored);
  UnsetAndNotLent.remove(findFillPattern(To.Storage, UnsetAndNotLent));
  noteOverwritten(UnsetAndNotLent);
}

} // namespace acctwin::runtime
