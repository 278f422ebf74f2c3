// The global variables that a launch's routines use.
#pragma once

#include "runtime/data/Environment.h"

namespace acctwin::runtime {

class Migration;

struct Global {
  std::string_view Name;
  Address Value = 0; ///< Its address, as the kernel sees it.
  BlockRef Storage;  ///< Null unless Value is a device address.
  /// For a variable that is not present: the launch's own copy, and the values
  /// that it began with.
  MappingRef Temporary;
  std::vector<std::byte> Initial;
};

/// A global that is not present is treated as by `copy`, for this launch alone.
/// Thread-safe, without the environment's lock.
class Globals {
public:
  /// The result lives as long as this object.
  const Global &find(Environment &Device, const Directive &Variable,
                     Range Host);
  /// In order of name.
  std::vector<const Global *> all() const;
  /// Gives the host what the kernel changed in temporary copies.
  void copyBack(Environment &Device);

  /// If set, lends the launch the shared memory that a global points to.
  Migration *Shared = nullptr;

private:
  mutable std::recursive_mutex Mutex; ///< A fault may come while it is held.
  std::map<Address, Global> ByHost;
};

} // namespace acctwin::runtime
