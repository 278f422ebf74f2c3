// Keeps what traced launches used, by region and arguments.
#include "runtime/trace/Footprints.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace acctwin::runtime {
namespace {

constexpr size_t MostSignatures = 64;
constexpr size_t MostRuns = 64;
constexpr uint64_t MostValueBytes = 256;

struct Kept {
  size_t Binding; ///< Past the last one for a block reached through data.
  std::weak_ptr<Block> Storage;
  Runs Read;
  Runs Written;
};

struct Memory {
  std::mutex Mutex;
  std::map<const Directive *, std::map<std::string, std::vector<Kept>>> Known;
};

Memory &memory() {
  static auto &All = *new Memory;
  return All;
}

size_t bindingOf(const Launch &Region, const BlockRef &Storage) {
  return std::ranges::find(Region.Bindings, Storage, &Binding::Storage) -
         Region.Bindings.begin();
}

/// Leaves out which blocks they are, as programs swap their buffers.
std::string signatureOf(const Launch &Region) {
  std::string Bytes;
  for (const Binding &Bound : Region.Bindings) {
    if (Bound.Storage) {
      std::array<uint64_t, 3> Section{bindingOf(Region, Bound.Storage),
                                      Bound.Storage->size(),
                                      Bound.Value - Bound.Storage->begin()};
      Bytes.append(reinterpret_cast<char *>(Section.data()), sizeof Section);
    } else if (!std::ranges::all_of(Bound.Use->Type->members(),
                                    [](const Member &Field) {
                                      return traitsOf(Field.Kind).isFloating();
                                    })) {
      Bytes.append(static_cast<char *>(pointerTo(Bound.Snapshot.Begin)),
                   Bound.Snapshot.size());
    }
  }
  return Bytes;
}

bool hasLargeValues(const Launch &Region) {
  return std::ranges::any_of(Region.Bindings, [](const Binding &Bound) {
    return Bound.Snapshot.size() > MostValueBytes;
  });
}

Runs firstRuns(const Runs &All) {
  return static_cast<size_t>(All.end() - All.begin()) <= MostRuns
             ? All
             : All.within({0, All.begin()[MostRuns].Begin});
}

} // namespace

void rememberFootprints(const Launch &Region, std::span<const Footprint> Seen) {
  std::scoped_lock Lock(memory().Mutex);
  auto &Known = memory().Known[&Region.What];
  if (Known.size() >= MostSignatures || hasLargeValues(Region))
    return;
  // The first trace has the largest budget.
  auto [Entry, IsNew] = Known.try_emplace(signatureOf(Region));
  if (IsNew)
    for (const Footprint &Used : Seen)
      Entry->second.push_back({bindingOf(Region, Used.Storage), Used.Storage,
                               firstRuns(Used.Read), firstRuns(Used.Written)});
}

std::vector<Footprint> recallFootprints(const Launch &Region) {
  std::vector<Footprint> Result;
  if (hasLargeValues(Region))
    return Result;
  std::scoped_lock Lock(memory().Mutex);
  const auto &Known = memory().Known[&Region.What];
  auto Entry = Known.find(signatureOf(Region));
  if (Entry == Known.end())
    return Result;
  for (const Kept &Each : Entry->second)
    if (BlockRef Storage = Each.Binding < Region.Bindings.size()
                               ? Region.Bindings[Each.Binding].Storage
                               : Each.Storage.lock())
      Result.push_back({std::move(Storage), Each.Read, Each.Written});
  return Result;
}

} // namespace acctwin::runtime
