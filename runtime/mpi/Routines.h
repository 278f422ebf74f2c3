// The routines of MPI 4.0 that have buffers, and how to read their arguments.
#pragma once

#include "runtime/host/LibraryCall.h"
#include "runtime/mpi/Library.h"

namespace acctwin::runtime {

enum class MpiPattern : uint8_t {
  // Those that move data.
  Point, ///< Sends one buffer, receives the other, or both.
  Local, ///< The same, and the size of what comes is exact.
  ReduceLocal,
  Broadcast,
  Gather,
  Scatter,
  Reduce,
  AllGather,
  AllToAll,
  AllReduce,
  ExclusiveScan,
  ReduceScatter,
  NeighbourGather,
  NeighbourAllToAll,
  // Those that have only handles.
  Start,
  WaitForAll,
  MayComplete,
  FreeRequest,
  FreeType,
};

struct MpiRoutine {
  MpiPattern Pattern;
  /// A letter for each argument, up to the request:
  ///
  ///   sent      s buffer  n count  t type   N counts  D offsets  T types
  ///   received  r buffer  m count  u type   M counts  E offsets  U types
  ///   b a buffer that is both     d destination  f source  o root
  ///   c communicator  q requests, or a type to free     . any other
  ///
  /// With no `m` or `u`, `n` and `t` serve both sides. With no count, it is 1.
  std::string Signature;
  bool IsFortran = false;
  bool HasLargeCounts = false;
  bool IsPersistent = false;

  /// By its symbol in C or in any of Fortran's interfaces.
  static std::optional<MpiRoutine> named(std::string_view Symbol);
};

bool isMpiName(std::string_view Symbol);

/// The arguments of one call, by their letters.
class MpiArguments {
public:
  MpiArguments(const MpiRoutine &Routine, const LibraryCall &Call)
      : Routine(Routine), Call(Call), Mpi(*MpiLibrary::find()) {}

  bool has(char Letter) const {
    return Routine.Signature.find(Letter) != std::string::npos;
  }
  Address pointer(char Letter) const;
  int64_t integer(char Letter) const;
  /// Of an array of counts or offsets.
  int64_t integer(char Letter, size_t Index) const;
  /// Of a type or a communicator.
  MpiHandle handle(char Letter) const;
  MpiHandle type(char Letter, size_t Index) const;
  /// The size of a handle in memory, in the call's language.
  uint64_t handleSize() const {
    return Routine.IsFortran ? sizeof(int32_t) : Mpi.handleSize();
  }

  const MpiRoutine &Routine;
  const LibraryCall &Call;
  MpiLibrary &Mpi;
};

/// Reads element \p Index of an array of signed integers of \p Size bytes.
int64_t loadInteger(Address Array, uint64_t Size, size_t Index = 0);

} // namespace acctwin::runtime
