// A nonblocking or persistent routine has the arguments of the blocking one,
// and then a request. Fortran passes each argument by reference.
#include "runtime/mpi/Routines.h"
#include "runtime/base/FortranDescriptor.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

struct Row {
  std::string_view Names; ///< Each is between spaces.
  MpiPattern Pattern;
  std::string_view Signature;
};

using enum MpiPattern;
// clang-format off
constexpr Row Table[] = {
    {" send bsend ssend rsend ", Point, "sntd.c"},
    {" recv ", Point, "rmuf.c"},
    {" mrecv ", Point, "rmu."},
    {" sendrecv ", Point, "sntd.rmuf.c"},
    {" sendrecv_replace ", Point, "bntd.f.c"},
    {" pack ", Local, "snt"},
    {" pack_external ", Local, ".snt"},
    {" unpack ", Local, "...rmu"},
    {" unpack_external ", Local, "....rmu"},
    {" put ", Local, "sntd...."},
    {" get ", Local, "rmuf...."},
    {" accumulate ", Local, "sntd....."},
    {" get_accumulate ", Local, "...rmuf....."},
    {" fetch_and_op ", Local, ".ruf"},
    {" compare_and_swap ", Local, "s.rtf"},
    {" file_write file_write_all file_write_shared file_write_ordered"
     " file_write_all_begin file_write_ordered_begin ", Local, ".snt"},
    {" file_write_at file_write_at_all file_write_at_all_begin ", Local, "..snt"},
    {" file_read file_read_all file_read_shared file_read_ordered"
     " file_read_all_begin file_read_ordered_begin ", Point, ".rmu"},
    {" file_read_at file_read_at_all file_read_at_all_begin ", Point, "..rmu"},
    {" reduce_local ", ReduceLocal, "srnt"},
    {" bcast ", Broadcast, "bntoc"},
    {" gather ", Gather, "sntrmuoc"},
    {" gatherv ", Gather, "sntrMEuoc"},
    {" scatter ", Scatter, "sntrmuoc"},
    {" scatterv ", Scatter, "sNDtrmuoc"},
    {" reduce ", Reduce, "srnt.oc"},
    {" allgather ", AllGather, "sntrmuc"},
    {" allgatherv ", AllGather, "sntrMEuc"},
    {" alltoall ", AllToAll, "sntrmuc"},
    {" alltoallv ", AllToAll, "sNDtrMEuc"},
    {" alltoallw ", AllToAll, "sNDTrMEUc"},
    {" allreduce scan ", AllReduce, "srnt.c"},
    {" exscan ", ExclusiveScan, "srnt.c"},
    {" reduce_scatter ", ReduceScatter, "srMt.c"},
    {" reduce_scatter_block ", ReduceScatter, "srnt.c"},
    {" neighbor_allgather ", NeighbourGather, "sntrmuc"},
    {" neighbor_allgatherv ", NeighbourGather, "sntrMEuc"},
    {" neighbor_alltoall ", NeighbourAllToAll, "sntrmuc"},
    {" neighbor_alltoallv ", NeighbourAllToAll, "sNDtrMEuc"},
    {" neighbor_alltoallw ", NeighbourAllToAll, "sNDTrMEUc"},
    {" start ", Start, "q"},
    {" startall ", Start, "nq"},
    {" wait ", WaitForAll, "q"},
    {" waitall ", WaitForAll, "nq"},
    {" test ", MayComplete, "q"},
    {" testall testany testsome waitany waitsome ", MayComplete, "nq"},
    {" request_free ", FreeRequest, "q"},
    {" type_free ", FreeType, "q"}};
// clang-format on

const Row *findRow(const std::string &Name) {
  const Row *Found = std::ranges::find_if(Table, [&](const Row &Each) {
    return Each.Names.find(' ' + Name + ' ') != std::string_view::npos;
  });
  return Found == std::end(Table) ? nullptr : Found;
}

bool dropEnd(std::string &Name, std::string_view End) {
  bool Has = Name.ends_with(End);
  Name.resize(Name.size() - (Has ? End.size() : 0));
  return Has;
}

} // namespace

bool isMpiName(std::string_view Symbol) {
  return Symbol.starts_with("MPI_") || Symbol.starts_with("PMPI_") ||
         (Symbol.starts_with("mpi_") && Symbol.ends_with('_'));
}

std::optional<MpiRoutine> MpiRoutine::named(std::string_view Symbol) {
  if (!isMpiName(Symbol))
    return std::nullopt;
  std::string Name(Symbol.substr(Symbol.find('_') + 1));
  for (char &Letter : Name)
    Letter = std::tolower(static_cast<unsigned char>(Letter));
  MpiRoutine Result{};
  Result.IsFortran = dropEnd(Name, "_");
  Result.HasLargeCounts = dropEnd(Name, "_large");
  if (!dropEnd(Name, "_f08ts"))
    dropEnd(Name, "_f08");
  Result.HasLargeCounts |= dropEnd(Name, "_c");
  Result.IsPersistent = dropEnd(Name, "_init");
  const Row *Found = findRow(Name);
  bool HasRequest = Result.IsPersistent;
  // MPI_Isend, MPI_Rput, MPI_File_iwrite
  if (size_t Mark = Name.starts_with("file_") ? sizeof "file" : 0;
      !Found && (Name[Mark] == 'i' || Name[Mark] == 'r')) {
    Found = findRow(Name.erase(Mark, 1));
    HasRequest = true;
  }
  if (!Found)
    return std::nullopt;
  Result.Pattern = Found->Pattern;
  Result.Signature = Found->Signature;
  // A persistent collective also takes an MPI_Info.
  if (HasRequest)
    Result.Signature +=
        Result.IsPersistent && Found->Pattern != Point ? ".q" : "q";
  return Result;
}

int64_t loadInteger(Address Array, uint64_t Size, size_t Index) {
  int32_t Narrow = 0;
  if (Size != sizeof Narrow)
    return static_cast<int64_t>(loadPointer(Array + Index * Size));
  copyBytes(addressOf(&Narrow), Array + Index * Size, Size);
  return Narrow;
}

Address MpiArguments::pointer(char Letter) const {
  size_t Index = Routine.Signature.find(Letter);
  Address Given = Call.Arguments[Index];
  return Call.isDescriptor(Index)
             ? static_cast<FortranDescriptor *>(pointerTo(Given))->Base
             : Given;
}

int64_t MpiArguments::integer(char Letter) const {
  bool IsLarge = Routine.HasLargeCounts && (Letter == 'n' || Letter == 'm');
  return Routine.IsFortran ? loadInteger(pointer(Letter), IsLarge ? 8 : 4)
                           : static_cast<int64_t>(pointer(Letter));
}

int64_t MpiArguments::integer(char Letter, size_t Index) const {
  bool IsAddress = Routine.Pattern == NeighbourAllToAll && has('T') &&
                   (Letter == 'D' || Letter == 'E');
  return loadInteger(pointer(Letter),
                     Routine.HasLargeCounts || IsAddress ? 8 : 4, Index);
}

MpiHandle MpiArguments::handle(char Letter) const {
  return Routine.IsFortran
             ? Mpi.fromFortran(Letter == 'c' ? "Comm" : "Type", integer(Letter))
             : integer(Letter);
}

MpiHandle MpiArguments::type(char Letter, size_t Index) const {
  MpiHandle Given = loadInteger(pointer(Letter), handleSize(), Index);
  return Routine.IsFortran ? Mpi.fromFortran("Type", Given) : Given;
}

} // namespace acctwin::runtime
