// Runs a region's host twin on the reference copies.
#pragma once

#include "runtime/launch/Launch.h"
#include "runtime/track/Loan.h"
#include "runtime/twin/Noise.h"
#include "runtime/twin/SavedInputs.h"
#include "runtime/twin/Strand.h"

#include <chrono>
#include <deque>
#include <unordered_set>

namespace acctwin::runtime {

class Tracer;

/// The runs of one launch's twins, for the thread that holds the device's lock.
class Twin {
public:
  enum class Ending : uint8_t { Finished, Skipped, Stopped, Crashed };

  /// How the plain twin runs.
  struct Manner {
    uint64_t Threads = 1;
    bool Listens = false;                ///< For where it writes.
    uint64_t MostListening = UINT64_MAX; ///< See WriteLog::cost().
    /// Inputs are kept only where it wrote, from the device's memory. It must
    /// listen, and finish before the kernel starts.
    bool KeepsInputsLate = false;
    bool WritesLittle = false; ///< See SavedInputs::add().
  };

  explicit Twin(Launch &Region) : Region(Region) {}

  /// The twin that this thread is running, or null.
  static Twin *current() {
    Strand *Own = Strand::current();
    return Own ? &Own->Run : nullptr;
  }

  /// Lends the host's unsent values to each block that the twin comes to, and
  /// leaves the caller to take them back. A write outside a section is fatal.
  /// A traced twin may come before the plain one, or after the kernel.
  void run(abi::RegionFunction Code) { execute(Code, 1); }
  /// Runs the plain twin. If threads cannot finish it, one thread starts anew.
  void runPlain(Manner How);
  /// Whether threads shared the run that gave the results.
  bool wasShared() const { return WasShared; }
  /// Replaces such results by those of one thread, as runPlain() leaves them.
  void runAgainInOrder();
  /// Runs \p Code once more, in a replay of inputs(). It keeps to Touched,
  /// lends nothing, and leaves what the first run said as it is.
  Ending repeat(abi::RegionFunction Code);

  /// Has runPlain() keep what each block that the region may write starts with.
  void keepInputs() { KeepsInputs = true; }
  bool keepsInputs() const { return KeepsInputs; }
  SavedInputs &inputs() { return Inputs; }
  /// Whether it read from the host what the device may lack.
  bool wasLentAny() const { return WasLentAny; }
  /// The offsets where the plain twin may have written the block at \p Index of
  /// Touched; null if that is not known.
  const Runs *written(size_t Index) const {
    return Index < Written.size() ? &Written[Index] : nullptr;
  }

  /// See WriteLog::cost().
  uint64_t costOfListening() const { return CostOfListening; }

  /// How long the last run took, once its arguments were ready.
  std::chrono::nanoseconds timeInCode() const { return TimeInCode; }
  Ending ending() const { return Ended; }
  /// Why it did not finish: a reason, a function or a signal.
  const std::string &cause() const { return Cause; }
  /// Frees what the twin allocated and did not free.
  void releaseMemory();

  // Called while the twin runs, by any of its threads.

  bool isShared() const { return Threads > 1; }
  /// Null unless it listens.
  WriteLog *log() { return Log ? &*Log : nullptr; }
  /// See __acctwin_fork.
  void fork(abi::RegionFunction Nest, void *const *Arguments);
  /// What Strand::translate() does not remember.
  Address lookUp(Address Loaded, const char *Type);
  /// The reference's address for the device address \p Pointer in \p Storage.
  Address reach(const BlockRef &Storage, Address Pointer);
  /// 0 if there is no room.
  Address allocate(uint64_t Size);
  /// Says that a library has allocated \p Memory for the twin.
  void adopt(Range Memory);
  /// Ignores memory that is not from allocate(), which the kernel will free.
  void release(Address Memory);
  void noteNewCode(uint64_t *Traced, uint64_t Blocks);
  /// What the region left in its own copy of the use at \p Index.
  void noteFinalValue(uint64_t Index, std::span<const std::byte> Bytes);
  [[noreturn]] void end(Ending How, const char *Why);
  [[noreturn]] void crash(int Signal);

  bool isOnStack(Address Pointer) const;
  /// The block whose reference \p Pointer indexes from outside, or null.
  const Block *blockWithOrigin(Address Pointer) const;

  /// See StandIn.
  std::span<const Address> poisonedLoads() const { return Poisoned; }
  std::string nameOfPointer(Address Pointer) const;

  std::vector<BlockRef> Touched;
  std::deque<Loan> Loans; ///< One for each of Touched.
  /// Those among Touched that it came to through data or as globals.
  std::vector<BlockRef> Reached;
  bool LetsLoansStand = false;
  Noise Errors;
  /// As any arithmetic on a signalling NaN is.
  std::atomic<bool> HadInvalidOperation = false;
  /// The words and bits that __acctwin_twin_reached was given.
  std::vector<std::pair<uint64_t *, uint64_t>> NewCode;

  struct FinalValue {
    uint64_t Index; ///< Among the uses.
    std::vector<std::byte> Bytes;
  };
  std::vector<FinalValue> FinalValues;

  /// Called on each block as it joins Touched, after the lending.
  std::function<void(const BlockRef &, const Loan &)> OnArrival;
  Tracer *Tracing = nullptr;

private:
  class Exclusive;
  enum class Keeping : uint8_t { NotYet, Whole, Late };

  void execute(abi::RegionFunction Code, uint64_t ThreadCount);
  void share(abi::RegionFunction Code, void *const *Arguments);
  void keepInputsOf(const Loan &Lent, const BlockRef &Storage);
  void readLog();
  Address reachLocked(const BlockRef &Storage, Address Pointer);
  Address touch(const BlockRef &Storage, Address Pointer);
  void checkOverruns() const;

  Launch &Region;
  PageLog::Instant Start;
  Strand First{*this};
  std::deque<Strand> Sharers;
  uint64_t Threads = 1;
  Range SharedFrames; ///< Of the first strand, while sharers run.
  std::mutex Mutex;   ///< Guards what follows, while sharers run.

  Ending Ended = Ending::Finished;
  std::string Cause;
  std::chrono::nanoseconds TimeInCode{};
  bool ReadingHost = false;
  bool IsRepeating = false;
  bool KeepsInputs = false;
  Keeping Keeps = Keeping::NotYet;
  bool WritesLittle = false;
  bool WasLentAny = false;
  bool WasShared = false;
  SavedInputs Inputs;
  std::optional<WriteLog> Log;
  std::vector<Runs> Written;
  uint64_t CostOfListening = 0;
  IntervalMap<Range> Adopted;
  std::unordered_set<const Block *> IsReached;
  /// Addresses that it was given which lie outside their reference.
  std::unordered_map<Address, BlockRef> Shifted;
  std::unordered_set<Address> Allocated;
  std::array<Address, 32> Poisoned{};
  size_t PoisonedCount = 0;
};

} // namespace acctwin::runtime
