// Plants an error in a device's result, and logs whether the check catches it.
//
// The linker puts this in front of checkDevice(). Each trial runs in a child
// process, so the program and what was learnt of its regions stay as they were.
#include "lib/session/DeviceCheck.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <sys/wait.h>
#include <unistd.h>

namespace acctwin {

decltype(checkDevice) realCheck __asm__("__real_" CHECK_DEVICE);
decltype(checkDevice) wrappedCheck __asm__("__wrap_" CHECK_DEVICE);

/// Null if a few draws find only zeros, which no relative error changes.
static double *drawValue(std::span<double> Values, std::mt19937_64 &Random) {
  for (int Try = 0; Try < 64 && !Values.empty(); ++Try)
    if (double &Drawn = Values[Random() % Values.size()]; std::isnormal(Drawn))
      return &Drawn;
  return nullptr;
}

CheckOutcome wrappedCheck(const Variable &What, const void *Reference,
                          void *Device, const Reruns *Source,
                          const std::function<void(Finding &)> &Explain) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
  static std::mt19937_64 Random(1);
  static std::poisson_distribution Trials(
      std::strtod(std::getenv("INJECT_RATE"), nullptr));
  static FILE *Log = std::fopen(std::getenv("INJECT_LOG"), "a");
  std::span Values(static_cast<double *>(Device),
                   What.Type == &scalarType(ScalarKind::F64) ? What.Count : 0);
  if (drawValue(Values, Random)) {
    std::fputs("compared\n", Log);
    for (int Left = Trials(Random); Left > 0; --Left) {
      double *Victim = drawValue(Values, Random);
      if (!Victim)
        continue;
      double Factor = Random() % 2 ? 1 + 1e-6 : 1 - 1e-6;
      pid_t Child = fork();
      if (!Child) {
        *Victim *= Factor;
        _exit(realCheck(What, Reference, Device, Source, {}).Failed);
      }
      int Status = 0;
      waitpid(Child, &Status, 0);
      std::fprintf(
          Log, "%s %.*s:%u %.*s %g\n",
          WIFEXITED(Status) && WEXITSTATUS(Status) == 1 ? "caught" : "missed",
          static_cast<int>(What.Where.File.size()), What.Where.File.data(),
          What.Where.Line, static_cast<int>(What.Name.size()), What.Name.data(),
          *Victim);
    }
    std::fflush(Log);
  }
  return realCheck(What, Reference, Device, Source, Explain);
}

} // namespace acctwin
