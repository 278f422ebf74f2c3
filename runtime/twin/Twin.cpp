// Starts a twin's threads, and catches their early ends.
#include "runtime/twin/Twin.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Gangs.h"

#include <cerrno>

namespace acctwin::runtime {

void Twin::execute(abi::RegionFunction Code, uint64_t ThreadCount) {
  // A strand that is left says otherwise.
  Ended = Ending::Skipped;
  int Errno = errno;
  Stopwatch Timer(Tracing ? Phase::Trace : Phase::Serial);
  Arguments Given(Region.Bindings.size());
  KernelCall Call{
      .Gangs = {.InOrder = true}, .Forks = {.InOrder = true}, .Owner = &Region};
  auto Run = [&] {
    for (size_t I = 0; I < Region.Bindings.size(); ++I) {
      const Binding &Bound = Region.Bindings[I];
      Given.set(I, Bound,
                Bound.Storage ? touch(Bound.Storage, Bound.Value)
                              : Bound.Value);
    }
    Threads = ThreadCount;
    auto Began = std::chrono::steady_clock::now();
    if (isShared() && Region.What.Kind == DirectiveKind::Parallel)
      share(Code, Given.data());
    else
      Code(Given.data());
    TimeInCode = std::chrono::steady_clock::now() - Began;
  };
  if (First.enter(Call, 0, std::ref(Run)))
    Ended = Ending::Finished;
  Threads = 1;
  errno = Errno;
  if (!IsRepeating)
    checkOverruns();
}

void Twin::share(abi::RegionFunction Code, void *const *Arguments) {
  while (Sharers.size() < Threads)
    Sharers.emplace_back(*this);
  SharedFrames = {addressOf(__builtin_frame_address(0)),
                  Context::Current->StackTop};
  std::atomic<bool> HaveFinished = true;
  auto RunShare = [&](int Thread, Range Gangs) {
    // A twin takes as many gangs at once as the second dimension counts.
    KernelCall Call{.Gangs = {.Counts = {Region.mostGangs(), Gangs.size(), 1},
                              .InOrder = true},
                    .Owner = &Region};
    if (!HaveFinished ||
        !Sharers[Thread].enter(Call, Gangs.Begin, [&] { Code(Arguments); }))
      HaveFinished = false;
  };
  runGangsRising(Region.mostGangs(), Threads, std::ref(RunShare));
  SharedFrames = {};
  if (!HaveFinished)
    First.leave();
}

void Twin::fork(abi::RegionFunction Nest, void *const *Arguments) {
  isShared() ? share(Nest, Arguments) : Nest(Arguments);
}

void Twin::keepInputsOf(const Loan &Lent, const BlockRef &Storage) {
  if (Keeps == Keeping::NotYet || !Region.mayWrite(Storage))
    return;
  // Only a standing loan can say what the device's values lack.
  if (Keeps == Keeping::Whole || Lent.needsOrder() ||
      referenceOf(*Storage).hasDiverged())
    Inputs.add(Storage, Lent, WritesLittle);
}

void Twin::readLog() {
  Log->take(First.Writes);
  for (Strand &Each : Sharers)
    Log->take(Each.Writes);
  std::vector<Range> Memories;
  Memories.reserve(Touched.size());
  for (const BlockRef &Storage : Touched)
    Memories.push_back(
        Range{0, Region.mayWrite(Storage) ? Storage->size() : 0}.shifted(
            referenceOf(*Storage).begin()));
  Written = Log->within(Memories);
  CostOfListening = Log->cost();
  Log.reset();
}

void Twin::runPlain(Manner How) {
  WritesLittle = How.WritesLittle;
  KeepsInputs |= How.Threads > 1;
  if (KeepsInputs)
    Keeps = How.KeepsInputsLate ? Keeping::Late : Keeping::Whole;
  for (size_t I = 0; I < Touched.size(); ++I)
    keepInputsOf(Loans[I], Touched[I]);
  if (How.Listens)
    Log.emplace(How.MostListening);
  execute(Region.Site.Twin, How.Threads);
  if (How.Listens) {
    Stopwatch Timer(Phase::Upkeep);
    readLog();
  }
  if (Keeps == Keeping::Late) {
    for (size_t I = 0; I < Touched.size(); ++I)
      if (Region.mayWrite(Touched[I]))
        Inputs.addLate(Touched[I], Loans[I], Written[I]);
    Keeps = Keeping::Whole;
  }
  WasShared = How.Threads > 1;
  if (WasShared && Ended != Ending::Finished)
    runAgainInOrder();
}

void Twin::runAgainInOrder() {
  Inputs.restore();
  for (Loan &Each : Loans)
    Each.lendAgain();
  releaseMemory();
  FinalValues.clear();
  Written.clear();
  WasShared = false;
  run(Region.Site.Twin);
}

Twin::Ending Twin::repeat(abi::RegionFunction Code) {
  auto Before = std::tuple(Ended, Cause, FinalValues, NewCode);
  IsRepeating = true;
  run(Code);
  Ending Result = Ended;
  IsRepeating = false;
  std::tie(Ended, Cause, FinalValues, NewCode) = std::move(Before);
  return Result;
}

void Twin::checkOverruns() const {
  for (const BlockRef &Storage : Touched)
    if (referenceOf(*Storage).isOverrun())
      Region.failOverrun(*Storage);
}

void Twin::end(Ending How, const char *Why) {
  if (!isShared()) {
    Ended = How;
    Cause = Why;
  }
  Strand::current()->leave();
}

void Twin::crash(int Signal) {
  if (std::exchange(ReadingHost, false))
    end(Ending::Skipped, "the host freed memory that is still mapped");
  end(Ending::Crashed, strsignal(Signal));
}

} // namespace acctwin::runtime
