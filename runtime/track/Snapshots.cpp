// Snapshots have an arena of their own: most are of memory that the host never
// wrote, and stay unwritten pages as long as no other use comes between.
#include "runtime/track/Snapshots.h"
#include "runtime/device/Arena.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

constexpr size_t MostKept = 64;
constexpr uint64_t LeastKeptBytes = 64 << 10, MostKeptBytes = 256 << 20;

struct Snapshots {
  Arena Memory{0};
  std::mutex Mutex;              ///< Guards what follows.
  std::deque<KeptSnapshot> Kept; ///< Oldest first.
};

Snapshots &snapshots() {
  static auto &All = *new Snapshots;
  return All;
}

Range hostOf(const KeptSnapshot &Kept) {
  return Kept.Search.Part.shifted(Kept.Search.Host);
}

} // namespace

SnapshotMemory SnapshotMemory::allocate(uint64_t Size, Address Like) {
  return {snapshots().Memory.allocateShared(Size, Like)};
}

void keepSnapshot(KeptSnapshot Ended) {
  uint64_t Bytes = hostOf(Ended).size();
  if (Bytes < LeastKeptBytes || Bytes > MostKeptBytes || !Ended.Search.canLog())
    return;
  std::scoped_lock Lock(snapshots().Mutex);
  std::deque<KeptSnapshot> &Kept = snapshots().Kept;
  for (const KeptSnapshot &Each : Kept)
    Bytes += hostOf(Each).size();
  for (; Bytes > MostKeptBytes || Kept.size() >= MostKept; Kept.pop_front())
    Bytes -= hostOf(Kept.front()).size();
  Kept.push_back(std::move(Ended));
}

std::optional<KeptSnapshot> takeKeptSnapshot(Range Host) {
  std::scoped_lock Lock(snapshots().Mutex);
  std::deque<KeptSnapshot> &Kept = snapshots().Kept;
  std::optional<KeptSnapshot> Found;
  if (auto Same = std::ranges::find(Kept, Host, hostOf); Same != Kept.end()) {
    Found = std::move(*Same);
    Kept.erase(Same);
  }
  std::erase_if(Kept, [&](const KeptSnapshot &Each) {
    return hostOf(Each).overlaps(Host) && !Each.Search.mayOverlap();
  });
  return Found;
}

} // namespace acctwin::runtime
