// Asks the makers' drivers which GPUs this machine has.
#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin {

struct FoundGpu {
  std::string Name;
  std::string Target; ///< As --offload-arch names it.
  uint64_t Memory = 0;
  int Ordinal = 0; ///< The driver's number for it.
};

struct Survey {
  std::string Driver; ///< Its name and version, if it was found.
  std::vector<FoundGpu> Gpus;
  std::string Problem; ///< Why there are none.
};

/// Each asks once, and is thread-safe.
const Survey &surveyNvidia();
const Survey &surveyAmd();

/// Whether a GPU runs an image that was made for \p Image.
bool runsImage(const FoundGpu &Gpu, std::string_view Image);

} // namespace acctwin
