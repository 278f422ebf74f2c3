// The routines are those of flang/include/flang/Runtime in LLVM 22.
#include "runtime/library/FlangCalls.h"
#include "runtime/base/FortranDescriptor.h"
#include "runtime/track/HostMemory.h"

#include <algorithm>

namespace acctwin::runtime {
namespace {

constexpr uint32_t Stores = Statement::Writes | Statement::Copies;

const FortranDescriptor &sectionAt(const LibraryCall &Call, size_t Index) {
  static constexpr FortranDescriptor Absent{};
  const void *Given = pointerTo(Call.Arguments[Index]);
  return Given ? *static_cast<const FortranDescriptor *>(Given) : Absent;
}

void access(const Statement &Access, const FortranDescriptor &Section) {
  if (PageWatch::mayCover(Section.extent()))
    Section.forEachRun([&](Range Run) { checkHostAccess(Access, Run); });
}

CallModel accessing(size_t Index, uint32_t Flags) {
  return [=](const LibraryCall &Call) {
    access(withFlags(Call.Where, Flags), sectionAt(Call, Index));
    return CallEnding();
  };
}

/// Of argument 1. A \p Size of 0 means that argument 2 has the size.
CallModel accessingScalar(uint64_t Size, uint32_t Flags) {
  return [=](const LibraryCall &Call) {
    checkHostAccess(
        withFlags(Call.Where, Flags),
        rangeOf(pointerTo(Call.Arguments[1]), Size ? Size : Call.Arguments[2]));
    return CallEnding();
  };
}

/// Wrong bytes of a section, and how many of its bytes come before them.
struct Piece {
  uint64_t Offset;
  Record Wrong;
};

void scatter(const Statement &Copy, std::span<const Piece> Pieces,
             const FortranDescriptor &To) {
  uint64_t Done = 0;
  To.forEachRun([&](Range Run) {
    Range Offsets{Done, Done + Run.size()};
    Address Shift = Run.Begin - Done;
    for (; !Pieces.empty() && Pieces[0].Offset < Offsets.End;
         Pieces = Pieces.subspan(1)) {
      const auto &[Offset, Wrong] = Pieces[0];
      Range Own{Offset, Offset + Wrong.Bytes.size()};
      Range Common = Own.intersect(Offsets);
      Range Source = Common.shifted(Wrong.Bytes.Begin - Offset);
      checkHostAccess(withFlags(Copy, Stores),
                      Range{Done, Common.Begin}.shifted(Shift));
      unpack(Copy, {Source, {{Source, Wrong.Now, Wrong.Why}}},
             Common.Begin + Shift, CopyIs::Done);
      Done = Common.End;
      if (Own.End > Offsets.End)
        break;
    }
    checkHostAccess(withFlags(Copy, Stores),
                    Range{Done, Offsets.End}.shifted(Shift));
    Done = Offsets.End;
  });
}

/// Calls \p Visit with each allocated component of the elements of \p Section,
/// and how many of its bytes come before that. Their descriptors are known by
/// their version.
void forEachComponent(const FortranDescriptor &Section, auto Visit) {
  constexpr int8_t DerivedType = 42;
  constexpr uint8_t Allocatable = 2;
  constexpr int32_t Version = 20240719;
  if (Section.Type != DerivedType || Section.ElementSize % alignof(Address) ||
      Section.ElementSize < sizeof Section)
    return;
  uint64_t Done = 0;
  Section.forEachRun([&](Range Run) {
    for (Address At = Run.Begin; At + sizeof Section <= Run.End;
         At += alignof(Address))
      if (const auto &Held = *static_cast<FortranDescriptor *>(pointerTo(At));
          Held.Version == Version && Held.Attribute == Allocatable && Held.Base)
        Visit(Held, Done + (At - Run.Begin));
    Done += Run.size();
  });
}

/// What is wrong in a value that is being assigned.
struct Assigned {
  Assigned(const Statement &Copy, const FortranDescriptor &From)
      : Size(From.byteCount()) {
    uint64_t Done = 0;
    if (PageWatch::mayCover(From.extent()))
      From.forEachRun([&](Range Run) {
        for (Record &Each : pack(Copy, Run).Records)
          Pieces.push_back({Done + (Each.Bytes.Begin - Run.Begin), Each});
        Done += Run.size();
      });
    forEachComponent(From, [&](const FortranDescriptor &Held, uint64_t Offset) {
      if (Assigned Own(Copy, Held); !Own.Pieces.empty() || !Own.Parts.empty())
        Parts.emplace(Offset, std::move(Own));
    });
  }

  void arrive(const Statement &Copy, const FortranDescriptor &To) const {
    bool Fits = To.byteCount() == Size;
    if (Pieces.empty() || !Fits)
      access(withFlags(Copy, Stores), To);
    else
      scatter(Copy, Pieces, To);
    forEachComponent(To, [&](const FortranDescriptor &Held, uint64_t Offset) {
      auto Known = Fits ? Parts.find(Offset) : Parts.end();
      (Known == Parts.end() ? Assigned(Copy, {}) : Known->second)
          .arrive(Copy, Held);
    });
  }

  uint64_t Size;
  std::vector<Piece> Pieces;
  std::map<uint64_t, Assigned> Parts; ///< Its components that have any.
};

/// From argument 1 to argument 0, which the call may allocate.
CallEnding assign(const LibraryCall &Call) {
  const FortranDescriptor &To = sectionAt(Call, 0), &From = sectionAt(Call, 1);
  if (!PageWatch::coversAnyAccess())
    return {};
  if (From.Rank == 0 && To.Rank > 0 && !Call.Name.ends_with("CopyInAssign"))
    access(withFlags(Call.Where, Statement::Copies), From);
  return [&To, Copy = Call.Where, Value = Assigned(Call.Where, From)](
             uint64_t) { Value.arrive(Copy, To); };
}

CallEnding allocate(const LibraryCall &Call) {
  CallEnding Fill = Call.Name.ends_with("Source") ? assign(Call) : nullptr;
  return [&Made = sectionAt(Call, 0), Old = sectionAt(Call, 0).Base,
          Fill](uint64_t Failure) {
    if (!Failure && Made.Base != Old)
      noteHostAllocation(Made.extent());
    if (!Failure && Fill)
      Fill(0);
  };
}

CallEnding deallocate(const LibraryCall &Call) {
  return [Where = Call.Where, Old = sectionAt(Call, 0).extent()](uint64_t) {
    if (PageWatch::mayCover(Old, PageWatch::For::Lifetime))
      noteHostRelease(Old, {placeOf(Where)});
  };
}

} // namespace

std::optional<CallModel> modelOfFlangCall(std::string_view Name) {
  auto Is = [&](std::initializer_list<std::string_view> Starts) {
    return std::ranges::any_of(
        Starts, [&](std::string_view Each) { return Name.starts_with(Each); });
  };
  if (Is({"Assign", "CopyInAssign", "CopyOutAssign", "ShallowCopy"}))
    return assign;
  if (Is({"AllocatableAllocate", "PointerAllocate"}))
    return allocate;
  if (Is({"AllocatableDeallocate", "PointerDeallocate"}))
    return deallocate;
  if (Is({"RandomNumber"}))
    return accessing(0, Stores);
  if (Is({"ioOutputDescriptor"}))
    return accessing(1, 0);
  if (Is({"ioInputDescriptor"}))
    return accessing(1, Stores);
  if (Is({"ioOutputAscii"}))
    return accessingScalar(0, 0);
  if (Is({"ioInputInteger", "ioInputAscii"}))
    return accessingScalar(0, Stores);
  if (Is({"ioInputReal32"}))
    return accessingScalar(4, Stores);
  if (Is({"ioInputReal64", "ioInputComplex32"}))
    return accessingScalar(8, Stores);
  if (Is({"ioInputComplex64"}))
    return accessingScalar(16, Stores);
  // These read no values, so it would only be slow to rehearse them.
  if (Is({"Allocatable", "Pointer", "MoveAlloc", "Destroy", "IsContiguous",
          "Size", "Lbound", "Ubound", "Shape", "SameTypeAs", "ExtendsTypeOf",
          "ClassIs", "ioBegin", "ioSet", "ioEnableHandlers", "ioEndIo",
          "ioOutputInteger", "ioOutputReal", "ioOutputComplex"}))
    return CallModel();
  return std::nullopt;
}

} // namespace acctwin::runtime
