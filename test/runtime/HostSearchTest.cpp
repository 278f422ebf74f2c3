// Tests that the kernel's log of writes hides no change of the host's.
#include "runtime/track/HostSearch.h"

#include <gtest/gtest.h>
#include <random>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace acctwin::runtime {
namespace {

constexpr uint64_t Size = 1 << 20;

class HostMemory : public testing::Test {
protected:
  static Address map(int Flags) {
    return addressOf(mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                          MAP_ANONYMOUS | MAP_POPULATE | Flags, -1, 0));
  }
  ~HostMemory() override { munmap(pointerTo(Host), Size); }
  void change(uint64_t Offset) const {
    ++static_cast<unsigned char *>(pointerTo(Host))[Offset];
  }

  Address Host = map(MAP_PRIVATE);
  Range Whole{Host, Host + Size};
  uint64_t Page = getpagesize();
};

TEST_F(HostMemory, SearchesAgreeWithReadingEverything) {
  // An odd start makes scalars straddle pages.
  constexpr Range Part{0, Size - 16};
  Address Start = Host + 5;
  std::vector<std::byte> Copy(Size);
  Address Snapshot = addressOf(Copy.data());
  const ElementType &Type = scalarType(ScalarKind::F64);
  HostSearch Search(Start, Part);
  std::mt19937 Random(1);
  for (int Round = 0; Round < 300; ++Round) {
    for (unsigned Left = Random() % 20 ? Random() % 3 : 600; Left; --Left)
      change(Random() % (Size / Page - 1) * Page + Page - 4 + Random() % 8);
    Range Within = Random() % 8 ? Part : Range{8, Size / 2};
    Runs Found = Search.findChanges(Snapshot, Within, Type);
    ASSERT_EQ(Found, findDifferences(Start, Snapshot, Runs(Within), Type))
        << "round " << Round;
    Found.copy(Snapshot, Start);
  }
}

class Logged : public HostMemory {
protected:
  void SetUp() override {
    if (!Log || !Log->restart())
      GTEST_SKIP() << "this kernel does not log writes";
  }
  std::unique_ptr<PageLog> Log = PageLog::open(Whole);
};

TEST_F(Logged, GivesJustThePagesThatWereNotWritten) {
  Runs Expected(Whole);
  EXPECT_EQ(Log->unwritten(), Expected);
  change(3 * Page + 1);
  Expected.remove({Host + 3 * Page, Host + 4 * Page});
  EXPECT_EQ(Log->unwritten(), Expected);
}

TEST_F(Logged, SeesPagesThatAreDiscardedWithNoFault) {
  Range Kept = Whole;
  for (int Round = 0; Round < 3; ++Round) {
    ASSERT_EQ(Log->unwritten(), Runs(Kept));
    ASSERT_EQ(Log->unwritten(), Runs(Kept));
    Kept.End -= Size / 4;
    madvise(pointerTo(Kept.End), Size / 4, MADV_DONTNEED);
  }
  EXPECT_EQ(Log->unwritten(), Runs(Kept));
}

TEST_F(Logged, RefusesMemoryThatOthersWriteOrLog) {
  EXPECT_FALSE(PageLog::open({Host + Page, Host + 3 * Page}));
  Address Shared = map(MAP_SHARED);
  EXPECT_FALSE(PageLog::open({Shared, Shared + Size}));
  munmap(pointerTo(Shared), Size);
  Log.reset();
  EXPECT_TRUE(PageLog::open(Whole));
}

TEST_F(Logged, LogsOfTheStackOverlapAndHideNothingFromEachOther) {
  alignas(4096) std::array<char, 64 << 10> Frame{};
  Range All = rangeOf(Frame.data(), Frame.size());
  // AddressSanitizer may have moved the frame to the heap.
  std::unique_ptr<PageLog> One = PageLog::open(All);
  if (!One || !One->isOnStack())
    GTEST_SKIP() << "the frame is not on the main stack";
  std::unique_ptr<PageLog> Other = PageLog::open({All.Begin + Page, All.End});
  ASSERT_TRUE(Other && One->restart());
  static_cast<volatile char &>(Frame[2 * Page]) = 1;
  ASSERT_TRUE(Other->restart());
  Runs Expected(All);
  Expected.remove({All.Begin + (2 * Page), All.Begin + (3 * Page)});
  EXPECT_EQ(One->unwritten(), Expected);
  EXPECT_EQ(Other->unwritten(), Runs({All.Begin + Page, All.End}));
  Other.reset();
  static_cast<volatile char &>(Frame[5 * Page]) = 1;
  EXPECT_EQ(One->unwritten(), Runs({All.Begin, All.Begin + Page}));
}

TEST_F(Logged, VouchesForNothingInAChildOrInReplacedMemory) {
  if (fork() == 0)
    _exit(!Log->unwritten().empty() || Log->restart());
  int Status = 1;
  wait(&Status);
  EXPECT_EQ(Status, 0);
  ASSERT_EQ(mmap(pointerTo(Host), Size, PROT_READ | PROT_WRITE,
                 MAP_ANONYMOUS | MAP_POPULATE | MAP_PRIVATE | MAP_FIXED, -1, 0),
            pointerTo(Host));
  EXPECT_TRUE(Log->unwritten().empty());
}

} // namespace
} // namespace acctwin::runtime
