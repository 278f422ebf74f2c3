// What a launch may have written, spelt as the region spells it.
#pragma once

#include "runtime/launch/Launch.h"

namespace acctwin::runtime {

struct Output {
  Block *Storage = nullptr;
  Range Part;               ///< Offsets of whole elements.
  Label Spelling;           ///< Of Part.
  std::string_view Open;    ///< Why it cannot be compared, if it cannot.
  bool IsRestarted = false; ///< See Clause::Restarted.

  Variable describe(const Launch &Region) const {
    return Spelling.describe(Region.place(), {0, Part.size()}, Region.Number);
  }
};

/// The blocks behind written uses and, if the region writes elsewhere, those in
/// \p Reached. A block that several variables share is split among them, into
/// outputs that follow each other.
std::vector<Output> listOutputs(const Launch &Region, const Invocation &Call,
                                std::span<const BlockRef> Reached);

/// Calls \p Visit with the outputs of each block.
void forEachBlock(std::span<const Output> Outputs, auto Visit) {
  while (!Outputs.empty()) {
    size_t Count = 1;
    while (Count < Outputs.size() &&
           Outputs[Count].Storage == Outputs[0].Storage)
      ++Count;
    Visit(Outputs.first(Count));
    Outputs = Outputs.subspan(Count);
  }
}

/// The blocks that the region's attached pointers and globals lead to. Their
/// order is the same in every build, with or without a twin.
std::vector<BlockRef> listAttachedBlocks(const Launch &Region);

} // namespace acctwin::runtime
