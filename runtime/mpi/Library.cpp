// The constants are those of each library's mpi.h.
#include "runtime/mpi/Library.h"

#include <algorithm>
#include <dlfcn.h>

namespace acctwin::runtime {

constexpr MpiHandle MpichCommSelf = 0x44000001;
/// A type of absolute addresses may span the address space. Its bytes stay
/// unknown.
constexpr int64_t WidestType = int64_t{1} << 31;

MpiLibrary *MpiLibrary::find() {
  static MpiLibrary *Only = []() -> MpiLibrary * {
    bool IsOpenMpi = dlsym(RTLD_DEFAULT, "ompi_mpi_comm_self");
    if (!dlsym(RTLD_DEFAULT, "PMPI_Unpack") ||
        (!IsOpenMpi && !dlsym(RTLD_DEFAULT, "MPIR_Dup_fn")))
      return nullptr;
    return new MpiLibrary(IsOpenMpi);
  }();
  return Only;
}

void *MpiLibrary::symbol(const std::string &Name) const {
  std::scoped_lock Lock(Mutex);
  auto [Known, IsNew] = Symbols.try_emplace(Name);
  return IsNew ? Known->second = dlsym(RTLD_DEFAULT, Name.c_str())
               : Known->second;
}

template <class Result, class... Types>
[[clang::no_sanitize("function")]] Result
MpiLibrary::call(std::string_view Name, Types... Arguments) const {
  return reinterpret_cast<Result (*)(Types...)>(
      symbol("PMPI_" + std::string(Name)))(Arguments...);
}

bool MpiLibrary::isInPlace(Address Buffer) const {
  if (!Buffer)
    return false;
  if (IsOpenMpi)
    return Buffer == 1 || Buffer == addressOf(symbol("mpi_fortran_in_place_"));
  // In mpif.h it follows MPI_BOTTOM in a common block.
  return Buffer == UINT64_MAX ||
         Buffer == addressOf(symbol("mpipriv1_")) + sizeof(int32_t) ||
         Buffer == addressOf(symbol("MPIR_F08_MPI_IN_PLACE"));
}

MpiHandle MpiLibrary::fromFortran(std::string_view Kind,
                                  MpiHandle Given) const {
  return IsOpenMpi ? call<MpiHandle>(std::string(Kind) + "_f2c", Given) : Given;
}

int MpiLibrary::ask(std::string_view Name, MpiHandle Of) const {
  int Result = 0;
  call(Name, Of, &Result);
  return Result;
}

Neighbours MpiLibrary::neighboursIn(MpiHandle Communicator) const {
  int Kind = ask("Topo_test", Communicator), In = 0, Out = 0;
  if (Kind == (IsOpenMpi ? 1 : 2)) { // MPI_CART
    std::vector<bool> Both;
    for (int Axis = 0; Axis < ask("Cartdim_get", Communicator); ++Axis) {
      call("Cart_shift", Communicator, Axis, 1, &In, &Out);
      Both.insert(Both.end(), {In != noRank(), Out != noRank()});
    }
    return {Both, Both};
  }
  if (int IsWeighted = 0; Kind == 3) { // MPI_DIST_GRAPH
    call("Dist_graph_neighbors_count", Communicator, &In, &Out, &IsWeighted);
  } else {
    call("Graph_neighbors_count", Communicator, ask("Comm_rank", Communicator),
         &In);
    Out = In;
  }
  return {std::vector(In, true), std::vector(Out, true)};
}

Datatype MpiLibrary::describe(MpiHandle Type) const {
  Datatype Result;
  int64_t Lower = 0;
  call("Type_size_x", Type, &Result.Size);
  call("Type_get_extent", Type, &Lower, &Result.Extent);
  call("Type_get_true_extent", Type, &Result.TrueLower, &Result.TrueExtent);
  return Result;
}

// The library itself shows where the bytes are, by unpacking an item of ones.
std::shared_ptr<const Runs> MpiLibrary::bytesOf(MpiHandle Type,
                                                const Datatype &Shape) {
  if (Shape.Size == Shape.TrueExtent)
    return std::make_shared<Runs>(Range{0, uint64_t(Shape.Size)});
  std::unique_lock Lock(Mutex);
  if (auto Known = Layouts.find(Type);
      Known != Layouts.end() && equalBytes(addressOf(&Known->second.first),
                                           addressOf(&Shape), sizeof Shape))
    return Known->second.second;
  Lock.unlock();
  auto Result = std::make_shared<Runs>();
  if (std::max(Shape.Size, Shape.TrueExtent) < WidestType) {
    std::string Packed(Shape.Size, 1), Item(Shape.TrueExtent, 0);
    int Position = 0;
    call("Unpack", Packed.data(), int(Shape.Size), &Position,
         addressOf(Item.data()) - Shape.TrueLower, 1, Type,
         IsOpenMpi ? addressOf(symbol("ompi_mpi_comm_self")) : MpichCommSelf);
    for (size_t Begin = Item.find(1), End = 0; Begin != std::string::npos;
         Begin = Item.find(1, End)) {
      End = std::min(Item.find('\0', Begin), Item.size());
      Result->append({Begin, End});
    }
  }
  Lock.lock();
  Layouts[Type] = {Shape, Result};
  return Result;
}

void MpiLibrary::forget(MpiHandle Type) {
  std::scoped_lock Lock(Mutex);
  Layouts.erase(Type);
}

} // namespace acctwin::runtime
