// Checks the ledger against a model that keeps three facts for each byte, and
// knows nothing of states or ranges.
#include "runtime/ledger/Ledger.h"

#include <gtest/gtest.h>
#include <random>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Size = 48;
enum Buffer : uint8_t { Host, Device, Other };

/// One copy of a byte.
struct Cell {
  bool IsSet = true;
  /// The value has been superseded in the place where it was, or is.
  bool IsOld = false;
  /// A newer one is on the other side of the mapping.
  bool PeerIsNewer = false;
  bool operator==(const Cell &) const = default;
};

/// A host array, its device copy, and a second host buffer.
class Program {
public:
  explicit Program(unsigned Seed) : Random(Seed) {}

  void step() {
    Range Part = anyPart();
    unsigned Choice = Random() % 8;
    if (Choice == 0)
      IsMapped ? unmap() : map();
    else if (Choice <= 2)
      write(IsMapped && Random() % 2 ? Device : Host, Part);
    else if (Choice <= 4 && IsMapped)
      Choice == 3 ? transfer(Host, Device, Part) : transfer(Device, Host, Part);
    else if (Choice == 5)
      copy(Host, Other, Part, Random() % (Size - Part.size() + 1));
    else if (Choice == 6)
      copy(Other, Host, Part, Random() % (Size - Part.size() + 1));
    else
      write(Other, Part);
  }

  void check() {
    for (Buffer Which : {Host, Device, Other}) {
      std::array<State, Size> States{};
      for (const Record &Each : Book.records(at(Which, {0, Size}))) {
        ASSERT_TRUE(Each.Why);
        for (Address At = Each.Bytes.Begin; At < Each.Bytes.End; ++At)
          States[At - base(Which)] = Each.Now;
      }
      for (uint64_t I = 0; I < Size; ++I) {
        const Cell &Model = Cells[Which][I];
        ASSERT_EQ(isWrong(States[I]), !Model.IsSet || Model.IsOld)
            << +Which << ':' << I;
        ASSERT_EQ(isUnset(States[I]), !Model.IsSet) << +Which << ':' << I;
        ASSERT_EQ(isBehind(States[I]), Model.PeerIsNewer) << +Which << ':' << I;
      }
      Range Part = anyPart();
      ASSERT_EQ(Book.isClear(at(Which, Part)),
                std::all_of(&States[Part.Begin],
                            &States[Part.Begin] + Part.size(),
                            [](State Now) { return Now == State::Current; }));
    }
  }

private:
  // The buffers touch, so that records must not run from one into the next.
  static Address base(Buffer Which) { return 4096 + Which * Size; }
  static Range at(Buffer Which, Range Part) {
    return Part.shifted(base(Which));
  }
  Range anyPart() {
    uint64_t Begin = Random() % Size;
    return {Begin, Begin + 1 + Random() % (Size - Begin)};
  }
  MarkRef anyMark() { return Marks[Random() % Marks.size()]; }

  void map() {
    IsMapped = true;
    Book.apply(Event::Create, at(Device, {0, Size}), anyMark());
    Cells[Device].fill({.IsSet = false});
  }

  void unmap() {
    IsMapped = false;
    Book.carry(Book.records(at(Host, {0, Size})),
               {.How = Passage::Kind::Stay, .Newer = Fate::Dropped});
    Book.apply(Event::Write, at(Device, {0, Size}));
    Cells[Device].fill({});
    for (Cell &Each : Cells[Host])
      Each.PeerIsNewer = false;
  }

  void write(Buffer Which, Range Part) {
    bool HasPeer = IsMapped && Which != Other;
    Buffer Peer = Which == Host ? Device : Host;
    Book.apply(Event::Write, base(Which), Runs(Part));
    if (HasPeer)
      Book.apply(Event::PeerWrite, base(Peer), Runs(Part), anyMark());
    for (uint64_t I = Part.Begin; I < Part.End; ++I) {
      Cells[Which][I] = {};
      if (HasPeer)
        Cells[Peer][I].IsOld = Cells[Peer][I].PeerIsNewer = true;
    }
  }

  void transfer(Buffer From, Buffer To, Range Part) {
    std::vector<Record> Records = Book.records(at(From, Part));
    Book.apply(Event::Write, at(To, Part));
    Book.carry(Records, {.How = Passage::Kind::Transfer,
                         .Shift = base(To) - base(From)});
    Book.carry(Records, {.How = Passage::Kind::Stay});
    for (uint64_t I = Part.Begin; I < Part.End; ++I) {
      Cells[From][I].PeerIsNewer = false;
      Cells[To][I] = Cells[From][I];
    }
  }

  void copy(Buffer From, Buffer To, Range Part, uint64_t Target) {
    std::vector<Record> Records = Book.records(at(From, Part));
    write(To, {Target, Target + Part.size()});
    Book.carry(Records, {.How = Passage::Kind::Copy,
                         .Shift = base(To) + Target - base(From) - Part.Begin});
    for (uint64_t I = 0; I < Part.size(); ++I) {
      Cells[To][Target + I] = Cells[From][Part.Begin + I];
      Cells[To][Target + I].PeerIsNewer = false;
    }
  }

  std::mt19937 Random;
  Ledger Book;
  std::array<MarkRef, 2> Marks{std::make_shared<Mark>(),
                               std::make_shared<Mark>()};
  std::array<std::array<Cell, Size>, 3> Cells{};
  bool IsMapped = false;
};

TEST(Ledger, AgreesWithAModelOfEachByte) {
  for (unsigned Seed = 0; Seed < 40; ++Seed) {
    Program Run(Seed);
    for (int Step = 0; Step < 150; ++Step) {
      Run.step();
      ASSERT_NO_FATAL_FAILURE(Run.check())
          << "seed " << Seed << ", step " << Step;
    }
  }
}

TEST(Ledger, KeepsTheFirstCopyAndTheLossInAMark) {
  Ledger Book;
  Book.apply(Event::PeerWrite, {100, 108},
             std::make_shared<Mark>(Mark{.Base = 96}));
  Book.carry(Book.records({100, 108}),
             {Passage::Kind::Stay, {"a.c", 1}, 0, Fate::Dropped});
  Book.carry(Book.records({100, 108}), {Passage::Kind::Copy, {"a.c", 2}, 100});
  Book.carry(Book.records({200, 208}), {Passage::Kind::Copy, {"a.c", 3}, 100});
  std::vector<Record> Last = Book.records({300, 400});
  ASSERT_EQ(Last.size(), 1U);
  EXPECT_EQ(Last[0].Now, State::Stale);
  EXPECT_EQ(Last[0].Why->Base, 296U);
  EXPECT_EQ(Last[0].Why->Newer, Fate::Dropped);
  EXPECT_EQ(Last[0].Why->LostAt.Line, 1U);
  EXPECT_EQ(Last[0].Why->CopiedAt.Line, 2U);
}

TEST(Ledger, NeverBlamesWhatALibraryMayHaveWritten) {
  for (State Now : {State::Current, State::Unsure, State::Behind, State::Unset,
                    State::UnsetBehind, State::Stale})
    EXPECT_FALSE(isWrong(nextState(Now, Event::MayWrite)));
}

} // namespace
} // namespace acctwin::runtime
