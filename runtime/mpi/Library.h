// Asks the program's MPI library about its handles, through the profiling
// interface. acctwin links to none, and knows the ABIs of Open MPI and of MPICH
// and its derivatives.
#pragma once

#include "runtime/base/Runs.h"

#include <map>
#include <memory>
#include <mutex>

namespace acctwin::runtime {

/// A handle of the C interface: a pointer, or an `int` widened with its sign.
using MpiHandle = uint64_t;

struct Datatype {
  int64_t Size = 0;   ///< The bytes of data in one item,
  int64_t Extent = 0; ///< and the distance to the next.
  int64_t TrueLower = 0;
  int64_t TrueExtent = 0;
};

/// The ranks that a neighbourhood collective uses. False for MPI_PROC_NULL.
struct Neighbours {
  std::vector<bool> Sources, Destinations;
};

/// Thread-safe, as far as the library is.
class MpiLibrary {
public:
  /// Null if the process has no library of a known ABI.
  static MpiLibrary *find();

  bool isInPlace(Address Buffer) const;
  int noRank() const { return IsOpenMpi ? -2 : -1; }  ///< MPI_PROC_NULL
  int ownRoot() const { return IsOpenMpi ? -4 : -3; } ///< MPI_ROOT
  uint64_t handleSize() const { return IsOpenMpi ? 8 : 4; }
  /// \p Kind is "Comm" or "Type".
  MpiHandle fromFortran(std::string_view Kind, MpiHandle Given) const;

  /// Gives the one `int` that `PMPI_NAME(Of, &Result)` sets.
  int ask(std::string_view Name, MpiHandle Of) const;
  Neighbours neighboursIn(MpiHandle Communicator) const;

  Datatype describe(MpiHandle Type) const;
  /// The bytes of one item, as offsets from its true lower bound.
  std::shared_ptr<const Runs> bytesOf(MpiHandle Type, const Datatype &Shape);
  /// A freed handle may come back as another type.
  void forget(MpiHandle Type);

private:
  explicit MpiLibrary(bool IsOpenMpi) : IsOpenMpi(IsOpenMpi) {}
  /// Of a symbol that the library has, it keeps the address.
  void *symbol(const std::string &Name) const;
  template <class Result = int, class... Types>
  Result call(std::string_view Name, Types... Arguments) const;

  bool IsOpenMpi;
  mutable std::mutex Mutex;
  mutable std::map<std::string, void *> Symbols;
  std::map<MpiHandle, std::pair<Datatype, std::shared_ptr<const Runs>>> Layouts;
};

} // namespace acctwin::runtime
