// Weighs threads for the twin, running it beside the kernel, and keeping only
// the inputs that it overwrites.
#include "runtime/check/Economy.h"
#include "lib/session/Session.h"
#include "runtime/device/Team.h"
#include "runtime/twin/RegionRecord.h"

#include <algorithm>
#include <bit>

namespace acctwin::runtime {
using namespace std::chrono_literals;

/// Whole arrays are handled until launches have used this many bytes of them.
constexpr uint64_t FreeBytes = 256 << 20;
/// Below this, it costs less to handle arrays whole than to listen.
constexpr uint64_t LeastSparedBytes = 32 << 10;
constexpr uint64_t SerialInterval = 64;
/// A region with fewer is not worth the memory of earlier copies.
constexpr uint64_t LaunchesToCopy = 32;
constexpr auto CostOfFork = 3us, CostOfThreads = 10us, CostOfQueue = 50us;
constexpr uint64_t BytesCopiedPerNanosecond = 8, BytesMovedPerNanosecond = 4;

/// To keep inputs whole is worth twice the twin's time, as it lets the kernel
/// run meanwhile and each side stay in its own cache.
constexpr uint64_t BytesKeptPerNanosecond = 64;

static std::atomic<uint64_t> UsedBytes = 0;

Economy::Economy(Launch &Region, Twin &Run, bool KeepsApart)
    : Region(Region), Run(Run), Past(recordOf<Record>(Region)),
      MaySpare(!KeepsApart && !options().Ieee),
      IsSparing(MaySpare && !options().WholeArrays && UsedBytes >= FreeBytes) {
  ++Past.Launches;
  Run.LetsLoansStand = IsSparing;
}

bool Economy::isThorough() const {
  return std::has_single_bit(Past.Launches) || options().TraceAll;
}

bool Economy::mayKeepEarlierCopies() const {
  return Past.Launches > LaunchesToCopy &&
         Past.WritableBytes <= EarlierCopy::MostBytes / 2;
}

// Beside a kernel, inputs can only be kept whole.
bool Economy::isCheapToKeep() const {
  uint64_t Bytes =
      mayKeepEarlierCopies() ? Past.CopiedLately : Past.WritableBytes;
  return Bytes / BytesKeptPerNanosecond <
         static_cast<uint64_t>(Past.SerialTime / 1ns);
}

// A twin needs the device's memory as the kernel found it in two cases: to make
// ready a block that it comes to on its way, and to give back values that it
// was lent. With neither, the two share nothing.
bool Economy::mayOverlap() const {
  bool IsOnCpu = Region.Device->Hardware->isReadInPlace();
  // Only gangs are known to fit on another thread's stack.
  if (!Region.Site.TwinIsClosed || options().TakeTurns ||
      (IsOnCpu && Region.mostGangs() == 1))
    return false;
  // In a long run the other threads are awake.
  if (Past.SerialTime <= (IsOnCpu && IsSparing ? CostOfFork : CostOfQueue))
    return false;
  // An empty twin makes the arguments' blocks ready.
  Run.run([](void *const *) {});
  return Run.ending() == Twin::Ending::Finished &&
         std::ranges::none_of(Run.Loans, &Loan::needsOrder);
}

uint64_t Economy::chooseThreads(bool MayOverlap) const {
  if (!Region.What.TwinShares || !MaySpare || options().SerialTwin ||
      Past.HasFailed || isThorough() || Past.Launches % SerialInterval == 0)
    return 1;
  auto Threads = static_cast<int64_t>(
      std::clamp<uint64_t>(Region.mostGangs() / 2, 1, threadCount()));
  auto Shared = Past.SerialTime / Threads + CostOfThreads;
  // The CPU device's kernel could have run on the other cores for nothing, and
  // each side's results have stayed in one cache.
  if (MayOverlap && Region.Device->Hardware->isReadInPlace())
    Shared += Past.SerialTime / Threads - Past.SerialTime / 20 +
              Past.WrittenBytes / BytesMovedPerNanosecond / Threads * 1ns;
  if (!Run.keepsInputs())
    Shared += Past.WrittenBytes / BytesCopiedPerNanosecond * 1ns;
  return Shared < Past.SerialTime ? Threads : 1;
}

void Economy::runTwin(Twin::Manner How) {
  Run.runPlain(How);
  if (How.Threads == 1)
    Past.SerialTime = Run.timeInCode();
  else if (!Run.wasShared())
    noteFailure();
  uint64_t Used = 0, Whole = 0, Written = 0;
  for (size_t I = 0; I < Run.Touched.size(); ++I) {
    uint64_t Size = Run.Touched[I]->size();
    Used += Size;
    if (!Region.mayWrite(Run.Touched[I]))
      continue;
    Whole += Size;
    Written += Run.written(I) ? Run.written(I)->byteCount() : Size;
  }
  // It fades, so that what was too costly is tried again in time.
  Past.CopiedLately -= Past.CopiedLately / (How.WritesLittle ? 16 : 256);
  if (How.WritesLittle)
    Past.CopiedLately += Run.inputs().bytesCopiedFirst() / 16;
  Past.WrittenBytes = Written;
  Past.WritableBytes = Whole;
  if (How.Listens) {
    Past.AllWritable += Whole;
    Past.AllWritten += Written;
    Past.CostOfListening += Run.costOfListening();
  }
  if (!IsSparing)
    UsedBytes += Used;
}

void Economy::runBesideKernel(Twin::Manner How) {
  std::function<void()> RunTwin = [&] { runTwin(How); };
  if (Region.Device->Hardware->isReadInPlace())
    return Region.runKernel(&RunTwin);
  // While launches are compared, the program's own work is never queued.
  Queue &Waiter = Region.Device->Activity[0];
  Waiter.push([&] { Region.runKernel(); });
  RunTwin();
  Waiter.wait();
}

bool Economy::runTwinAndPerhapsKernel(bool WasTraced) {
  Twin::Manner How{
      .Listens = IsSparing && Past.WritableBytes >= LeastSparedBytes &&
                 (isThorough() ||
                  Past.AllWritten + Past.CostOfListening <= Past.AllWritable),
      .MostListening = Past.WritableBytes};
  bool KeepsLate = How.Listens && 2 * Past.AllWritten <= Past.AllWritable;
  bool Overlaps =
      (!KeepsLate || !Run.keepsInputs() || isCheapToKeep()) && mayOverlap();
  How.WritesLittle = Overlaps && KeepsLate && mayKeepEarlierCopies();
  How.Threads = WasTraced ? 1 : chooseThreads(Overlaps);
  if (How.Threads > 1 &&
      (KeepsLate || Region.Device->Hardware->isReadInPlace()))
    Overlaps = false;
  How.KeepsInputsLate = KeepsLate && !Overlaps;
  Overlaps ? runBesideKernel(How) : runTwin(How);
  return Overlaps;
}

} // namespace acctwin::runtime
