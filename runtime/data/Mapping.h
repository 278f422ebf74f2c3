// One entry of the present table.
#pragma once

#include "runtime/data/Block.h"

#include <map>

namespace acctwin::runtime {

/// A pointer in a mapping whose device copy points to device memory.
struct Attachment {
  uint64_t Count = 0;
  Address DeviceValue = 0;
  std::weak_ptr<Block> Target;
};

enum class Lifetime : uint8_t {
  Counted,  ///< Ends when both reference counts are zero.
  Declared, ///< By a `declare` at file scope; never ends.
  Adopted,  ///< By acc_map_data; ends with acc_unmap_data.
};

/// Host memory that has a copy on a device. The fields up to MappedAt never
/// change once it is in a table; its environment's lock guards the rest.
struct Mapping {
  Range Host;
  Address Origin = 0; ///< The host address of index 0.
  Address Device = 0; ///< The copy of Host.Begin.
  /// Holds the copy, with its name, element type and shape.
  std::shared_ptr<Block> Storage;
  Place MappedAt;

  Lifetime Lives = Lifetime::Counted;
  uint64_t StructuredCount = 0;
  uint64_t DynamicCount = 0;
  std::map<Address, Attachment> Attachments; ///< By the pointer's host address.

  /// Of the host's memory; found out when data is first copied back.
  mutable std::optional<bool> IsWritable;

  bool isUnused() const {
    return Lives == Lifetime::Counted && !StructuredCount && !DynamicCount;
  }
  /// These also shift addresses that are outside the mapping.
  Address toDevice(Address OnHost) const {
    return Device + (OnHost - Host.Begin);
  }
  Address toHost(Address OnDevice) const {
    return Host.Begin + (OnDevice - Device);
  }
  /// Where \p OnHost lies in Storage.
  Range offsetsOf(Range OnHost) const {
    uint64_t Begin = toDevice(OnHost.Begin) - Storage->begin();
    return {Begin, Begin + OnHost.size()};
  }
  std::string quote() const { return Storage->Spelling.quote(Host); }
};

using MappingRef = std::shared_ptr<Mapping>;

} // namespace acctwin::runtime
