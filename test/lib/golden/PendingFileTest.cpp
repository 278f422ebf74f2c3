// Writing a golden file loses nothing that was there before.
#include "GoldenFixture.h"

namespace acctwin::golden {
namespace {

namespace fs = std::filesystem;
using GoldenPendingFile = GoldenFixture;

const std::string Earlier = std::string(Magic) + "earlier";

std::string place(PendingFile &File) {
  File.close();
  return placeFile(File.partialPath(), File.targetPath());
}

TEST_F(GoldenPendingFile, ReplacesTheEarlierFileOnlyOncePlaced) {
  store(Earlier);
  fs::permissions(Path, fs::perms(0640));
  PendingFile File(Path);
  File.write({"one", "", "two"});
  EXPECT_EQ(contents(Path), Earlier);
  EXPECT_EQ(place(File), Path + ".previous");
  EXPECT_EQ(contents(Path + ".previous"), Earlier);
  EXPECT_EQ(contents(Path), "onetwo");
  EXPECT_EQ(fs::status(Path).permissions(), fs::perms(0640));
  EXPECT_FALSE(fs::exists(Path + ".partial"));
}

TEST_F(GoldenPendingFile, LeavesAnotherRunsPartialFileAlone) {
  PendingFile(Path).write({"crashed"});
  PendingFile File(Path);
  File.write({"new"});
  place(File);
  EXPECT_EQ(contents(Path + ".partial"), "crashed");
  EXPECT_EQ(contents(Path), "new");
}

TEST_F(GoldenPendingFile, MovesForeignFilesAside) {
  for (const char *Suffix : {".old", ".old.2"}) {
    store(Suffix);
    PendingFile File(Path);
    EXPECT_EQ(place(File), Path + Suffix);
  }
  EXPECT_EQ(contents(Path + ".old"), ".old");
  EXPECT_EQ(contents(Path + ".old.2"), ".old.2");
}

TEST_F(GoldenPendingFile, LeavesAForeignFileCalledPreviousAlone) {
  store(Earlier);
  std::ofstream(Path + ".previous") << "notes";
  PendingFile File(Path);
  EXPECT_EQ(place(File), Path + ".previous.2");
  EXPECT_EQ(contents(Path + ".previous"), "notes");
}

TEST_F(GoldenPendingFile, WritesThroughASymbolicLink) {
  fs::create_symlink("target", Path);
  PendingFile File(Path);
  File.write({"new"});
  place(File);
  EXPECT_TRUE(fs::is_symlink(Path));
  EXPECT_EQ(contents(Folder + "/target"), "new");
}

TEST_F(GoldenPendingFile, RefusesAReadOnlyFile) {
  if (geteuid() == 0)
    GTEST_SKIP() << "root may write to any file";
  store(Earlier);
  fs::permissions(Path, fs::perms::owner_read);
  EXPECT_THROW(PendingFile{Path}, Error);
}

TEST_F(GoldenPendingFile, RefusesADirectoryOrAMissingOne) {
  EXPECT_THROW(PendingFile{Folder}, Error);
  EXPECT_THROW(PendingFile{Folder + "/missing/a.dat"}, Error);
}

} // namespace
} // namespace acctwin::golden
