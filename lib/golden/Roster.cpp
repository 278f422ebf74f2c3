// A roster is HOME/KEY-GENERATION, and holds:
//
//   token         when it was made, and a random number
//   running/RANK  the host and process of a rank that has not left
//   ended/RANK    its result
//   placed/RANK   a claim
//
// Every file appears whole, by a rename.
#include "lib/golden/Roster.h"

#include "lib/base/Descriptor.h"
#include "lib/golden/Digest.h"
#include "lib/golden/Fields.h"

#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <fstream>
#include <random>
#include <sstream>
#include <sys/utsname.h>
#include <unistd.h>

namespace acctwin::golden {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path &File) {
  std::ostringstream Bytes;
  Bytes << std::ifstream(File, std::ios::binary).rdbuf();
  return Bytes.str();
}

std::string randomName() {
  return fmt::format("{:08x}", std::random_device()());
}

/// Writes \p File, which lies in a folder of \p Roster.
bool store(const fs::path &Roster, const fs::path &File,
           std::string_view Bytes) {
  fs::path Draft = Roster / ("draft-" + randomName());
  Descriptor Out(Draft, O_WRONLY | O_APPEND | O_CREAT | O_EXCL);
  return write(Out.get(), Bytes.data(), Bytes.size()) == std::ssize(Bytes) &&
         Out.close() && std::rename(Draft.c_str(), File.c_str()) == 0;
}

/// Calls \p Visit with each entry of \p Folder, for as long as it returns true.
bool allEntries(const fs::path &Folder, auto Visit) {
  std::error_code Failure;
  for (fs::directory_iterator Entry(Folder, Failure), End;
       !Failure && Entry != End; Entry.increment(Failure))
    if (!Visit(Entry->path()))
      return false;
  return !Failure;
}

uint64_t numberAtStart(const std::string &Text) {
  return std::strtoull(Text.c_str(), nullptr, 10);
}

std::string hostName() {
  utsname System{};
  uname(&System);
  return System.nodename;
}

std::string thisProcess() { return fmt::format("{} {}", getpid(), hostName()); }

enum class Holder : uint8_t { None, Self, Alive, Dead, Remote };

Holder holderOf(const fs::path &Seat) {
  std::string Process = contentsOf(Seat);
  if (Process.empty())
    return Holder::None;
  if (Process == thisProcess())
    return Holder::Self;
  if (!Process.ends_with(" " + hostName()))
    return Holder::Remote;
  return kill(static_cast<pid_t>(numberAtStart(Process)), 0) == 0
             ? Holder::Alive
             : Holder::Dead;
}

bool mayBeRunning(const fs::path &Seat) {
  Holder Who = holderOf(Seat);
  return Who != Holder::None && Who != Holder::Dead;
}

/// Of the ranks that make \p Folder at once, one succeeds.
void makeRoster(const fs::path &Folder) {
  std::error_code Ignored;
  fs::path Draft = Folder.parent_path() / ("draft-" + randomName());
  fs::create_directory(Folder.parent_path(), Ignored);
  for (const fs::path &Part :
       {Draft, Draft / "running", Draft / "ended", Draft / "placed"})
    fs::create_directory(Part, Ignored);
  if (store(Draft, Draft / "token",
            fmt::format("{}-{}", startTime(), randomName())))
    fs::rename(Draft, Folder, Ignored);
  fs::remove_all(Draft, Ignored);
}

} // namespace

Roster::Roster(fs::path Home, Rank OwnRank, std::string_view Purpose)
    : Home(std::move(Home)), Own(std::move(OwnRank)),
      Key(fmt::format("{:016x}-", digestOf(fmt::format("{} {} {}", Purpose,
                                                       Own.Count, Own.Job)))) {}

fs::path Roster::folderOf(uint64_t Generation) const {
  return Home / (Key + std::to_string(Generation));
}

uint64_t Roster::newestGeneration() const {
  uint64_t Newest = 0;
  allEntries(Home, [&](const fs::path &Folder) {
    if (std::string Name = Folder.filename(); Name.starts_with(Key))
      Newest = std::max(Newest, numberAtStart(Name.substr(Key.size())));
    return true;
  });
  return Newest;
}

bool Roster::enter(const fs::path &Folder) {
  std::string Seat = std::to_string(Own.Index);
  if (!store(Folder, Folder / "running" / Seat, thisProcess()))
    return false;
  if (std::error_code Ignored; !Joined.empty() && Joined != Folder)
    fs::remove(Joined / "running" / Seat, Ignored);
  Joined = Folder;
  Token = contentsOf(Folder / "token");
  return true;
}

bool Roster::join() {
  uint64_t Generation = newestGeneration();
  fs::path Newest = folderOf(Generation);
  std::string Seat = std::to_string(Own.Index);
  std::string NewestToken = contentsOf(Newest / "token");
  Holder Who = holderOf(Newest / "running" / Seat);
  IsTaken = Who == Holder::Alive;
  if (IsTaken || Who == Holder::Self) {
    Joined = Newest;
    Token = NewestToken;
    return !IsTaken;
  }
  // Only the time tells apart the jobs of a launcher that names none.
  auto Made = static_cast<int64_t>(numberAtStart(NewestToken));
  bool IsRecent = std::abs(startTime() - Made) <= LongestLaunchSeconds;
  if (Generation && Who == Holder::None && (IsRecent || !Own.Job.empty()) &&
      contentsOf(Newest / "ended" / Seat).empty())
    return enter(Newest);
  makeRoster(folderOf(Generation + 1));
  return enter(folderOf(Generation + 1));
}

bool Roster::leave(const RankResult &Result) {
  std::string Seat = std::to_string(Own.Index), Bytes;
  appendNumber(Bytes, Result.Ended);
  appendNumber(Bytes, Result.Records);
  for (const std::string &Path : {Result.Name, Result.Partial, Result.Target})
    appendString(Bytes, Path);
  std::error_code Ignored;
  return store(Joined, Joined / "ended" / Seat, Bytes) &&
         fs::remove(Joined / "running" / Seat, Ignored);
}

std::optional<JobResults> Roster::results() const {
  JobResults All;
  auto AddKilled = [&](const fs::path &Seat) {
    All[numberAtStart(Seat.filename())];
    return !mayBeRunning(Seat);
  };
  auto AddEnded = [&](const fs::path &Seat) {
    std::string Bytes = contentsOf(Seat);
    FieldReader Fields(Bytes);
    RankResult Result{Fields.number<RankResult::State>(),
                      Fields.number<uint64_t>(), std::string(Fields.string()),
                      std::string(Fields.string()),
                      std::string(Fields.string())};
    All[numberAtStart(Seat.filename())] =
        Fields.isExact() ? Result : RankResult();
    return true;
  };
  if (!allEntries(Joined / "running", AddKilled) ||
      !allEntries(Joined / "ended", AddEnded))
    return std::nullopt;
  return All;
}

bool Roster::claim(uint64_t Rank) const {
  return Descriptor(Joined / "placed" / std::to_string(Rank),
                    O_WRONLY | O_CREAT | O_EXCL)
      .isOpen();
}

void Roster::tidy(const JobResults &Results) const {
  std::error_code Ignored;
  allEntries(Home, [&](const fs::path &Folder) {
    bool IsOver = Folder == Joined
                      ? Results.size() == Own.Count
                      : allEntries(Folder / "running",
                                   std::not_fn(std::ref(mayBeRunning)));
    if (IsOver && !Folder.filename().string().starts_with("draft-"))
      fs::remove_all(Folder, Ignored);
    return true;
  });
  fs::remove(Home, Ignored); // Only if it is empty.
}

} // namespace acctwin::golden
