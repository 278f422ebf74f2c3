// Runs a region's host twin on the reference copies.
#pragma once

#include "runtime/launch/Launch.h"
#include "runtime/track/Loan.h"
#include "runtime/twin/Noise.h"
#include "runtime/twin/SavedInputs.h"

#include <csetjmp>
#include <deque>
#include <unordered_set>

namespace acctwin::runtime {

class Tracer;

/// The runs of one launch's twins, on the thread that holds the device's lock.
class Twin final : public StandIn {
public:
  enum class Ending : uint8_t { Finished, Skipped, Stopped, Crashed };

  explicit Twin(Launch &Region) : Region(Region) {}

  /// The twin that this thread is running, or null.
  static Twin *current() {
    return Context::Current ? static_cast<Twin *>(Context::Current->ActiveTwin)
                            : nullptr;
  }

  /// Lends the host's unsent values to each block that the twin comes to, and
  /// leaves the caller to take them back. A write outside a section is fatal.
  /// A traced twin may come before the plain one, or after the kernel.
  void run(abi::RegionFunction Code);
  /// Runs \p Code once more, within inputs().replay(). It keeps to Touched,
  /// lends nothing, and leaves what the first run said as it is.
  Ending repeat(abi::RegionFunction Code);
  /// From now on, keeps what each block that the region may write starts with.
  /// Call it before the plain twin.
  void keepInputs();
  bool keepsInputs() const { return KeepsInputs; }
  const SavedInputs &inputs() const { return Inputs; }
  /// Whether it read from the host what the device may lack.
  bool wasLentAny() const { return WasLentAny; }

  Ending ending() const { return Ended; }
  /// Why it did not finish: a reason, a function or a signal.
  const std::string &cause() const { return Cause; }
  /// Frees what the twin allocated and did not free.
  void releaseMemory();

  // Called while the twin runs.

  /// See __acctwin_twin_pointer.
  Address translate(Address Loaded, const char *Type) {
    if (Cache)
      if (const Cached &Entry = cacheEntry(Loaded);
          Entry.Loaded == Loaded && Entry.Type == Type)
        return Entry.Result;
    return translateAndCache(Loaded, Type);
  }
  /// The reference's address for the device address \p Pointer in \p Storage.
  Address reach(const BlockRef &Storage, Address Pointer);
  /// 0 if there is no room.
  Address allocate(uint64_t Size);
  /// Says that a library has allocated \p Memory for the twin.
  void adopt(Range Memory);
  /// Ignores memory that is not from allocate(), which the kernel will free.
  void release(Address Memory);
  [[noreturn]] void end(Ending How, const char *Why);
  [[noreturn]] void crash(int Signal) override;
  [[noreturn]] void overflowStack() override {
    end(Ending::Skipped, "the host twin ran out of stack");
  }

  bool isOnStack(Address Pointer) const;
  /// The block whose reference \p Pointer indexes from outside, or null.
  const Block *blockWithOrigin(Address Pointer) const;

  std::span<const Address> poisonedLoads() const override { return Poisoned; }
  std::string nameOfPointer(Address Pointer) const override;

  std::vector<BlockRef> Touched;
  std::deque<Loan> Loans; ///< One for each of Touched.
  /// Those among Touched that it came to through data or as globals.
  std::vector<BlockRef> Reached;
  Noise Errors;
  bool ReachedNewCode = false; ///< See __acctwin_twin_reached.

  /// What the region left in its own copy of a scalar.
  struct FinalValue {
    uint64_t Index; ///< Among the uses.
    std::vector<std::byte> Bytes;
  };
  std::vector<FinalValue> FinalValues;

  /// Called on each block as it joins Touched, after the lending.
  std::function<void(const BlockRef &, const Loan &)> OnArrival;
  Tracer *Tracing = nullptr;

private:
  struct Cached {
    Address Loaded;
    const char *Type;
    Address Result;
  };
  static constexpr unsigned CacheBits = 11;
  Cached &cacheEntry(Address Loaded) const {
    return Cache[Loaded * 0x9E3779B97F4A7C15 >> (64 - CacheBits)];
  }
  Address translateAndCache(Address Loaded, const char *Type);
  Address lookUp(Address Loaded, const char *Type);
  Address touch(const BlockRef &Storage, Address Pointer);
  void checkOverruns() const;

  Launch &Region;
  Ending Ended = Ending::Finished;
  std::string Cause;
  sigjmp_buf Exit;
  bool ReadingHost = false;
  bool IsRepeating = false;
  bool KeepsInputs = false;
  bool WasLentAny = false;
  SavedInputs Inputs;
  IntervalMap<Range> Adopted;
  std::unique_ptr<Cached[]> Cache;
  std::unordered_set<const Block *> IsReached;
  /// Addresses that it was given which lie outside their reference.
  std::unordered_map<Address, BlockRef> Shifted;
  std::unordered_set<Address> Allocated;
  std::array<Address, 32> Poisoned{};
  size_t PoisonedCount = 0;
};

} // namespace acctwin::runtime
