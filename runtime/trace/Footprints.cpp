// Keeps what traced launches used, by region and arguments.
#include "runtime/trace/Footprints.h"
#include "runtime/twin/RegionRecord.h"

#include <algorithm>
#include <map>

namespace acctwin::runtime {
namespace {

constexpr size_t MostSignatures = 64;
constexpr size_t MostRuns = 1024;
constexpr uint64_t MostValueBytes = 256;

struct Kept {
  size_t Binding; ///< Past the last one for a block reached through data.
  std::weak_ptr<Block> Storage;
  Runs Read;
  Runs Written;
};

using BySignature = std::map<std::string, std::vector<Kept>>;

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

/// Adds \p More to \p Known, and then thins that out evenly if it is too long.
void addSome(Runs &Known, const Runs &More) {
  Known.add(More);
  size_t Count = Known.end() - Known.begin();
  if (Count <= MostRuns)
    return;
  Runs Some;
  for (size_t Index = 0; Index < MostRuns; ++Index)
    Some.append(Known.begin()[Index * (Count - 1) / (MostRuns - 1)]);
  Known = std::move(Some);
}

} // namespace

void rememberFootprints(const Launch &Region, std::span<const Footprint> Seen) {
  if (hasLargeValues(Region))
    return;
  auto &Known = recordOf<BySignature>(Region);
  std::string Signature = signatureOf(Region);
  if (Known.size() >= MostSignatures && !Known.contains(Signature))
    return;
  std::vector<Kept> &Blocks = Known[Signature];
  std::erase_if(Blocks, [&](const Kept &Each) {
    return Each.Binding == Region.Bindings.size() && Each.Storage.expired();
  });
  for (const Footprint &Used : Seen) {
    size_t Index = bindingOf(Region, Used.Storage);
    auto Entry = std::ranges::find_if(Blocks, [&](const Kept &Each) {
      return Each.Binding == Index && (Index < Region.Bindings.size() ||
                                       Each.Storage.lock() == Used.Storage);
    });
    Kept &Into = Entry == Blocks.end()
                     ? Blocks.emplace_back(Kept{Index, Used.Storage})
                     : *Entry;
    addSome(Into.Read, Used.Read);
    addSome(Into.Written, Used.Written);
  }
}

std::optional<std::vector<Footprint>> recallFootprints(const Launch &Region) {
  if (hasLargeValues(Region))
    return std::nullopt;
  const auto &Known = recordOf<BySignature>(Region);
  auto Entry = Known.find(signatureOf(Region));
  if (Entry == Known.end())
    return std::nullopt;
  std::vector<Footprint> Result;
  for (const Kept &Each : Entry->second)
    if (BlockRef Storage = Each.Binding < Region.Bindings.size()
                               ? Region.Bindings[Each.Binding].Storage
                               : Each.Storage.lock())
      Result.push_back({std::move(Storage), Each.Read, Each.Written});
  return Result;
}

} // namespace acctwin::runtime
