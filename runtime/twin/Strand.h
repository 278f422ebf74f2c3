// One thread's part in running a twin.
#pragma once

#include "runtime/device/Context.h"
#include "runtime/twin/WriteLog.h"

#include <csetjmp>
#include <mutex>

namespace acctwin::runtime {

class Twin;

class Strand final : public StandIn {
public:
  explicit Strand(Twin &Run) : Run(Run) {}

  /// Null unless this thread is running a twin.
  static Strand *current() {
    return Context::Current
               ? static_cast<Strand *>(Context::Current->ActiveTwin)
               : nullptr;
  }

  /// Calls \p Code as the gang \p Index of \p Call. Returns false if it was
  /// left through leave().
  bool enter(const KernelCall &Call, uint64_t Index,
             const std::function<void()> &Code);
  [[noreturn]] void leave();

  /// See __acctwin_twin_pointer.
  Address translate(Address Loaded, const char *Type) {
    if (Cache)
      if (const Cached &Entry = cacheEntry(Loaded);
          Entry.Loaded == Loaded && Entry.Type == Type)
        return Entry.Result;
    return translateAndCache(Loaded, Type);
  }

  void giveUpIfShared() override;
  [[noreturn]] void crash(int Signal) override;
  [[noreturn]] void overflowStack() override;
  std::span<const Address> poisonedLoads() const override;
  std::string nameOfPointer(Address Pointer) const override;

  Twin &Run;
  WriteLog::Page Writes;
  /// Of the twin's mutex. It is here so that leave() can release it.
  std::unique_lock<std::mutex> Lock;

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

  sigjmp_buf Exit;
  std::unique_ptr<Cached[]> Cache;
};

} // namespace acctwin::runtime
