// Reads the launcher's variables, so that no MPI library need be linked.
#include "lib/base/Rank.h"

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <unistd.h>

namespace acctwin {
namespace {

struct Launcher {
  const char *Rank;
  const char *Size; ///< Null if it sets none.
};

/// mpirun comes first: inside a Slurm job, Slurm's variables describe only the
/// step that started it.
constexpr Launcher Launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"PMIX_RANK", nullptr},
    {"PALS_RANKID", nullptr},
    {"SLURM_PROCID", nullptr},
};

std::optional<uint64_t> numberIn(const char *Variable) {
  const char *Text = Variable ? std::getenv(Variable) : nullptr;
  if (!Text)
    return std::nullopt;
  uint64_t Number = 0;
  const char *End = Text + std::strlen(Text);
  auto [Stop, Problem] = std::from_chars(Text, End, Number);
  if (Problem != std::errc() || Stop != End)
    return std::nullopt;
  return Number;
}

} // namespace

Rank rankFromEnvironment() {
  for (const Launcher &Names : Launchers) {
    std::optional<uint64_t> Index = numberIn(Names.Rank);
    if (!Index)
      continue;
    for (const char *Size :
         {Names.Size, "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"})
      if (std::optional<uint64_t> Tasks = numberIn(Size))
        return {*Index, *Index > 0 || *Tasks > 1, *Tasks > *Index ? *Tasks : 0};
    return {*Index, *Index > 0, 0};
  }
  return {};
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
