// Reads the launcher's variables, so that no MPI library need be linked.
#include "lib/base/Rank.h"

#include <array>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <unistd.h>

namespace acctwin {
namespace {

/// Names of variables; null where a launcher sets none.
struct Launcher {
  const char *Rank;
  const char *Size;
  /// The first that is set names the job.
  std::array<const char *, 2> Job;
};

/// mpirun comes first: inside a Slurm job, Slurm's variables describe only the
/// step that started it.
constexpr Launcher Launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid"}},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", {}},
    {"PMI_RANK", "PMI_SIZE", {"PALS_APID", "PMI_JOBID"}},
    {"PMIX_RANK", "PMI_SIZE", {"PALS_APID", "PMIX_NAMESPACE"}},
    {"PALS_RANKID", "PMI_SIZE", {"PALS_APID"}},
};

std::string textIn(const char *Variable) {
  const char *Text = Variable ? std::getenv(Variable) : nullptr;
  return Text ? Text : "";
}

/// Slurm gives a batch script SLURM_PROCID and SLURM_NTASKS too, but only the
/// tasks of srun get a step's count.
std::optional<Rank> slurmTask() {
  std::optional<uint64_t> Index = numberInEnvironment("SLURM_PROCID");
  std::optional<uint64_t> Count = numberInEnvironment("SLURM_STEP_NUM_TASKS");
  if (!Index || !Count)
    return std::nullopt;
  Rank Task{.Index = *Index, .Count = *Count, .Job = textIn("SLURM_JOB_ID")};
  if (!Task.Job.empty())
    Task.Job += "." + textIn("SLURM_STEP_ID");
  return Task;
}

std::optional<Rank> launchedRank() {
  std::optional<Rank> Task = slurmTask();
  for (const Launcher &Names : Launchers) {
    std::optional<uint64_t> Index = numberInEnvironment(Names.Rank);
    if (!Index)
      continue;
    Rank Own{.Index = *Index,
             .Count = numberInEnvironment(Names.Size).value_or(0)};
    for (const char *Name : Names.Job)
      if (Own.Job.empty())
        Own.Job = textIn(Name);
    // Where srun itself is the PMIx server or stands in for PALS, the step's
    // count is the job's. Another launcher's step has a task for each node.
    bool IsSlurms = textIn("PMIX_NAMESPACE").starts_with("slurm.") ||
                    Own.Job.empty() || (Task && Own.Job == Task->Job);
    if (!Own.Count && IsSlurms && Task && Task->Index == Own.Index)
      Own.Count = Task->Count;
    if (Own.Job.empty())
      Own.Job = textIn("SLURM_JOB_ID");
    return Own;
  }
  return Task;
}

[[gnu::constructor(101)]] void noteStart() {
  ownRank();
  startTime();
}

} // namespace

std::optional<uint64_t> numberInEnvironment(const char *Variable) {
  std::string Text = textIn(Variable);
  uint64_t Number = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Problem] = std::from_chars(Text.data(), End, Number);
  if (Problem != std::errc() || Stop != End)
    return std::nullopt;
  return Number;
}

Rank rankFromEnvironment() {
  std::optional<Rank> Own = launchedRank();
  if (!Own)
    return {};
  if (!Own->Count)
    Own->Count = numberInEnvironment("ACCTWIN_RANKS").value_or(0);
  if (Own->Count <= Own->Index)
    Own->Count = 0;
  Own->HasPeers = Own->Count != 1;
  if (std::string Given = textIn("ACCTWIN_JOB"); !Given.empty())
    Own->Job = Given;
  return *Own;
}

const Rank &ownRank() {
  static const Rank &Own = *new Rank(rankFromEnvironment());
  return Own;
}

int64_t startTime() {
  static const int64_t Start = std::time(nullptr);
  return Start;
}

static bool namesRank(const std::string &Variable) {
  for (const Launcher &Names : Launchers)
    if (Variable == Names.Rank)
      return true;
  return Variable == "SLURM_PROCID" && slurmTask();
}

std::string expandPath(std::string_view Pattern, const Rank &Own) {
  std::string Path;
  bool HasRank = false;
  for (std::string_view Rest = Pattern; !Rest.empty();) {
    size_t Used = 2;
    if (Rest.starts_with("%r")) {
      Path += std::to_string(Own.Index);
      HasRank = true;
    } else if (Rest.starts_with("%p")) {
      Path += std::to_string(getpid());
    } else if (size_t End = Rest.find('}');
               Rest.starts_with("%q{") && End != std::string_view::npos) {
      std::string Name(Rest.substr(3, End - 3)), Value = textIn(Name.c_str());
      Path += Value;
      HasRank |= !Value.empty() && namesRank(Name);
      Used = End + 1;
    } else {
      Path += Rest.front();
      Used = Rest.starts_with("%%") ? 2 : 1;
    }
    Rest.remove_prefix(Used);
  }
  bool IsStream = Path.starts_with("/dev/") && !Path.starts_with("/dev/shm/");
  if (Own.HasPeers && !HasRank && !IsStream)
    Path += "." + std::to_string(Own.Index);
  return Path;
}

} // namespace acctwin
