// Tells from its values what has been written in new device memory.
//
// Only where no twin can: the memory has no host values to lend, or a library
// wrote it, or a kernel copied unset members along with the rest of a struct.
#pragma once

#include "runtime/base/Runs.h"
#include "runtime/data/Block.h"

#include <optional>

namespace acctwin::runtime {

/// Whether \p Memory is as fillPattern() leaves it.
bool holdsOnly(Range Memory, uint16_t Pattern);

/// Whether each number of \p Size bytes at \p Within of \p Values is the same
/// fill pattern. If so, gives that number.
std::optional<uint64_t> commonFill(Address Values, const Runs &Within,
                                   uint64_t Size);

/// Those of the offsets \p Within where \p Storage still holds a fill pattern.
/// A narrow value may equal part of it, so whole words are tested.
Runs findFillPattern(Block &Storage, const Runs &Within);

/// The members in \p Part, which holds structs, where the kernel has stored a
/// fill pattern, and the twin at \p Reference a value that it was lent.
Runs findCopiedGaps(Block &Storage, Address Reference, Range Part);

} // namespace acctwin::runtime
