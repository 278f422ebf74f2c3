// Lends a launch the shared memory that it can reach through pointers.
#pragma once

#include "runtime/data/DataActions.h"

#include <set>

namespace acctwin::runtime {

/// Does nothing where no memory is shared. Where some is, the launching thread
/// keeps the device's lock from first to last.
class Migration {
public:
  /// \p MayWrite says whether the region may write through such pointers.
  Migration(DataScope &Scope, bool MayWrite)
      : Scope(Scope), Device(Scope.Action.Device), MayWrite(MayWrite) {}

  /// Follows the pointers in \p Root, and those in all that they lead to. Where
  /// no type is known, any word that points into an allocation is a pointer.
  void follow(const Span &Root);

  /// A request for each allocation that was reached since the last call.
  std::vector<Request> takeCopies();
  /// Comes after those requests are entered.
  void attachPointers();
  /// All three steps, for a root that comes to light as the region runs.
  void borrowFrom(const Span &Root);

  /// Leaves the scope. A pointer that the region stored, and that points into
  /// what was lent, comes back as a host address.
  void leave();

private:
  void followPointer(Address Holder, std::string_view Name);

  DataScope &Scope;
  Environment &Device;
  bool MayWrite;
  std::set<Address> Allocations, Holders;
  std::vector<Request> Copies;
  std::vector<Address> Unattached;
};

} // namespace acctwin::runtime
