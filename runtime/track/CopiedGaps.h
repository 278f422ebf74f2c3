// Lets a region copy a struct of which only some members have values.
#pragma once

#include "runtime/data/Block.h"

namespace acctwin::runtime {

/// Finds the members in \p Part, which holds structs, where the kernel has
/// stored the fill pattern and the twin a value that it was lent. They then
/// count as unwritten, so that it is their use that is a finding.
void acceptCopiedGaps(Block &Storage, Range Part);

} // namespace acctwin::runtime
