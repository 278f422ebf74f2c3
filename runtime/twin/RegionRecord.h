// Keeps what the checks have learnt of a region between its launches.
#pragma once

#include "runtime/launch/Launch.h"

#include <map>
#include <mutex>

namespace acctwin::runtime {

/// The one \p Record for the region and the device of \p Region. It lives for
/// ever, and the device's lock guards it.
template <class Record> Record &recordOf(const Launch &Region) {
  struct Table {
    std::mutex Mutex;
    std::map<std::pair<const Directive *, const Environment *>, Record> Records;
  };
  static auto &All = *new Table;
  std::scoped_lock Lock(All.Mutex);
  return All.Records[{&Region.What, Region.Device}];
}

} // namespace acctwin::runtime
