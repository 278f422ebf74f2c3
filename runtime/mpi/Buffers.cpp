// Follows MPI 4.0, chapters 3, 6, 8, 12 and 14. An argument that the standard
// says is ignored at this rank may be garbage, and is never looked at.
#include "runtime/mpi/Buffers.h"

namespace acctwin::runtime {
namespace {

using Use = MpiBuffer::Use;

/// The letters of one side's arguments.
struct Side {
  char Buffer, Count, Type, Counts, Offsets, Types;
};

class Lister {
public:
  explicit Lister(const MpiArguments &Given) : Given(Given), Mpi(Given.Mpi) {
    auto Either = [&](char First, char Second) {
      return Given.has(First) ? First : Second;
    };
    Send = {Either('s', 'b'), 'n', 't', 'N', 'D', 'T'};
    Receive = {
        Either('r', 'b'), Either('m', 'n'), Either('u', 't'), 'M', 'E', 'U'};
  }

  void listPoint();
  void listCollective();

  std::vector<MpiBuffer> Found;

private:
  bool isInPlace(const Side &Of) const {
    return Mpi.isInPlace(Given.pointer(Of.Buffer));
  }
  int64_t countOf(const Side &Of, size_t Peer) const {
    return Given.has(Of.Counts)  ? Given.integer(Of.Counts, Peer)
           : Given.has(Of.Count) ? Given.integer(Of.Count)
                                 : 1;
  }
  void add(const Side &Of, Use How, size_t Peer = 0,
           std::optional<int64_t> CountFromStart = {});
  void addEach(const Side &Of, Use How, const std::vector<bool> &Peers) {
    for (size_t Peer = 0; Peer < Peers.size(); ++Peer)
      if (Peers[Peer])
        add(Of, How, Peer);
  }
  void listRooted(int Rank, bool IsInter, std::vector<bool> Peers);
  void listReduceScatter(int Rank);

  const MpiArguments &Given;
  MpiLibrary &Mpi;
  Side Send{}, Receive{};
};

void Lister::add(const Side &Of, Use How, size_t Peer,
                 std::optional<int64_t> CountFromStart) {
  int64_t Count = CountFromStart ? *CountFromStart : countOf(Of, Peer);
  if (Count <= 0)
    return;
  bool HasTypes = Given.has(Of.Types);
  MpiHandle Type =
      HasTypes ? Given.type(Of.Types, Peer) : Given.handle(Of.Type);
  Datatype Shape = Mpi.describe(Type);
  int64_t Offset = Given.has(Of.Offsets) ? Given.integer(Of.Offsets, Peer)
                                         : int64_t(Peer) * Count;
  Address First = Given.pointer(Of.Buffer) + Shape.TrueLower +
                  Offset * (HasTypes ? 1 : Shape.Extent);
  Address Last = First + (Count - 1) * Shape.Extent;
  if (Given.Routine.IsPersistent ||
      PageWatch::mayCover(
          {std::min(First, Last), std::max(First, Last) + Shape.TrueExtent},
          PageWatch::For::Lifetime))
    Found.push_back(
        {How, First, Count, Shape.Extent, Mpi.bytesOf(Type, Shape)});
}

void Lister::listPoint() {
  auto Uses = [&](const Side &Of, char Rank) {
    return Given.has(Of.Buffer) &&
           (!Given.has(Rank) || Given.integer(Rank) != Mpi.noRank());
  };
  MpiPattern Pattern = Given.Routine.Pattern;
  if (Pattern == MpiPattern::ReduceLocal) {
    add(Send, Use::Reduced);
    add(Receive, Use::Reduced);
  } else if (Uses(Send, 'd')) {
    add(Send, Use::Sent);
  }
  if (Uses(Receive, 'f'))
    add(Receive, Pattern == MpiPattern::Point ? Use::Received : Use::Written);
}

void Lister::listRooted(int Rank, bool IsInter, std::vector<bool> Peers) {
  int64_t Root = Given.integer('o');
  if (IsInter && Root == Mpi.noRank())
    return;
  bool IsRoot = Root == (IsInter ? Mpi.ownRoot() : Rank);
  MpiPattern Pattern = Given.Routine.Pattern;
  if (Pattern == MpiPattern::Broadcast)
    return add(Send, IsRoot ? Use::Sent : Use::Written);
  bool Scatters = Pattern == MpiPattern::Scatter;
  bool IsInPlace = IsRoot && !IsInter && isInPlace(Scatters ? Receive : Send);
  bool HasOwnPart = !(IsRoot && IsInter);
  if (Pattern == MpiPattern::Reduce) {
    if (HasOwnPart)
      add(IsInPlace ? Receive : Send, Use::Reduced);
    if (IsRoot)
      add(Receive, Use::Written);
    return;
  }
  if (IsInPlace)
    Peers[Rank] = false;
  if (IsRoot && Scatters)
    addEach(Send, Use::Sent, Peers);
  if (HasOwnPart && !IsInPlace)
    Scatters ? add(Receive, Use::Written) : add(Send, Use::Sent);
  if (IsRoot && !Scatters)
    addEach(Receive, Use::Written, Peers);
}

void Lister::listReduceScatter(int Rank) {
  int64_t Total = 0;
  for (int Peer = Mpi.ask("Comm_size", Given.handle('c')); Peer--;)
    Total += countOf(Receive, Peer);
  add(isInPlace(Send) ? Receive : Send, Use::Reduced, 0, Total);
  add(Receive, Use::Written, 0, countOf(Receive, Rank));
}

void Lister::listCollective() {
  using enum MpiPattern;
  MpiPattern Pattern = Given.Routine.Pattern;
  MpiHandle Communicator = Given.handle('c');
  int Rank = Mpi.ask("Comm_rank", Communicator);
  bool IsInter = Mpi.ask("Comm_test_inter", Communicator);
  std::vector Peers(
      Mpi.ask(IsInter ? "Comm_remote_size" : "Comm_size", Communicator), true);
  if (Given.has('o'))
    return listRooted(Rank, IsInter, std::move(Peers));
  if (Pattern == ReduceScatter)
    return listReduceScatter(Rank);
  bool IsInPlace = isInPlace(Send);
  if (Pattern == AllReduce || Pattern == ExclusiveScan) {
    add(IsInPlace ? Receive : Send, Use::Reduced);
    if (Pattern == AllReduce || Rank != 0)
      add(Receive, Use::Written);
    return;
  }
  Neighbours With{Peers, Peers};
  if (Pattern == NeighbourGather || Pattern == NeighbourAllToAll)
    With = Mpi.neighboursIn(Communicator);
  if (IsInPlace)
    With.Sources[Rank] = With.Destinations[Rank] = false;
  if (Pattern == AllToAll || Pattern == NeighbourAllToAll)
    addEach(IsInPlace ? Receive : Send, Use::Sent, With.Destinations);
  else if (std::ranges::count(With.Destinations, true))
    IsInPlace ? add(Receive, Use::Sent, Rank) : add(Send, Use::Sent);
  addEach(Receive, Use::Written, With.Sources);
}

} // namespace

std::vector<MpiBuffer> buffersOf(const MpiArguments &Given) {
  Lister List(Given);
  Given.Routine.Pattern < MpiPattern::Broadcast ? List.listPoint()
                                                : List.listCollective();
  return std::move(List.Found);
}

void MpiBuffer::forEachRun(int64_t Begin, int64_t End, auto Visit) const {
  if (Item->byteCount() == uint64_t(Extent) &&
      Item->extent().size() == uint64_t(Extent))
    return Visit({First + Begin * Extent, First + End * Extent});
  for (int64_t Index = Begin; Index < End; ++Index)
    for (Range Run : *Item)
      Visit(Run.shifted(First + Index * Extent));
}

void MpiBuffer::access(const Statement &Call) const {
  Statement Access = withFlags(Call, isWritten()        ? Statement::Writes
                                     : How == Use::Sent ? Statement::Copies
                                                        : 0);
  int64_t Sure = How == Use::Received ? 1 : Count;
  forEachRun(0, Sure, [&](Range Bytes) {
    checkHostAccess(Access, Bytes, Reach::DeviceToo);
  });
  forEachRun(Sure, Count,
             [&](Range Bytes) { notePossibleStore(Access, Bytes); });
}

// Codes post the next receive while a queue still has the last message to send
// to the device. Drivers stage such a send at once, so the host's buffer need
// only be free when the request ends.
void MpiBuffer::post(const Statement &Call) const {
  if (!isWritten() || visitDeviceMemory(Call, First, [](TrackedBlock &) {}))
    return access(Call);
  forEachRun(0, Count, [&](Range Bytes) {
    checkHostQueues(Call, Bytes);
    notePossibleStore(Call, Bytes);
  });
}

} // namespace acctwin::runtime
