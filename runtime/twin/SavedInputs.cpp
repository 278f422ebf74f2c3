// Copies a launch's inputs aside, and back for each rerun.
#include "runtime/twin/SavedInputs.h"
#include "lib/compare/Shares.h"
#include "runtime/base/Stopwatch.h"
#include "runtime/device/Arena.h"
#include "runtime/track/TrackedBlock.h"

namespace acctwin::runtime {

// These keep their sizes between launches.
static thread_local std::vector<std::byte> Inputs, Results;

void SavedInputs::add(const BlockRef &Storage) {
  Address Begin = referenceOf(*Storage).begin();
  Saved Added{
      Storage,
      {Begin - Arena::Redzone, Begin + Storage->size() + Arena::Redzone},
      Bytes};
  Bytes += Added.Memory.size();
  if (Inputs.size() < Bytes)
    Inputs.resize(Bytes);
  Stopwatch Timer(Phase::Upkeep);
  copyInShares(Inputs.data() + Added.Offset, pointerTo(Added.Memory.Begin),
               Added.Memory.size());
  Indices[Storage.get()] = Blocks.size();
  Blocks.push_back(std::move(Added));
}

void SavedInputs::replay(const std::function<void()> &Rerun) const {
  auto Restore = [&](const std::vector<std::byte> &From) {
    for (const Saved &Each : Blocks)
      copyInShares(pointerTo(Each.Memory.Begin), From.data() + Each.Offset,
                   Each.Memory.size());
  };
  if (Results.size() < Bytes)
    Results.resize(Bytes);
  for (const Saved &Each : Blocks)
    copyInShares(Results.data() + Each.Offset, pointerTo(Each.Memory.Begin),
                 Each.Memory.size());
  Restore(Inputs);
  Rerun();
  Restore(Results);
}

void SavedInputs::forEachChange(
    const std::function<void(const BlockRef &, Runs)> &Visit) const {
  for (const Saved &Each : Blocks)
    Visit(Each.Storage, findDifferences(Each.Memory.Begin + Arena::Redzone,
                                        addressOf(Inputs.data()) + Each.Offset +
                                            Arena::Redzone,
                                        Runs({0, Each.Storage->size()}),
                                        *Each.Storage->Spelling.Type));
}

bool SavedInputs::isUnchanged(const Block &Storage) const {
  auto Known = Indices.find(&Storage);
  if (Known == Indices.end())
    return false;
  const Saved &Kept = Blocks[Known->second];
  return equalBytes(Kept.Memory.Begin, addressOf(Inputs.data()) + Kept.Offset,
                    Kept.Memory.size());
}

} // namespace acctwin::runtime
