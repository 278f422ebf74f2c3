// Reads and checks the environment variables.
#include "runtime/api/Settings.h"
#include "lib/session/Session.h"
#include "runtime/gpu/Gpus.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <fmt/core.h>
#include <unistd.h>

namespace acctwin::runtime {

constexpr uint64_t MostCpuDevices = 64;

/// In lower case, without the spaces around it.
static std::string normalize(std::string_view Text) {
  constexpr std::string_view Spaces = " \t\r\n";
  Text.remove_prefix(std::min(Text.find_first_not_of(Spaces), Text.size()));
  std::string Result(Text.substr(0, Text.find_last_not_of(Spaces) + 1));
  for (char &Letter : Result)
    if (Letter >= 'A' && Letter <= 'Z')
      Letter += 'a' - 'A';
  return Result;
}

static std::string readVariable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? normalize(Value) : "";
}

std::optional<acc_device_t> deviceTypeNamed(std::string_view Name) {
  static constexpr std::pair<std::string_view, acc_device_t> Types[] = {
      {"cpu", acc_device_cpu},         {"multicore", acc_device_cpu},
      {"host", acc_device_host},       {"not_host", acc_device_not_host},
      {"default", acc_device_default}, {"current", acc_device_current},
      {"nvidia", acc_device_nvidia},   {"tesla", acc_device_nvidia},
      {"radeon", acc_device_radeon}};
  std::string Text = normalize(Name);
  std::string_view Word = Text;
  if (constexpr std::string_view Prefix = "acc_device_";
      Word.starts_with(Prefix))
    Word.remove_prefix(Prefix.size());
  for (auto [Spelling, Type] : Types)
    if (Spelling == Word)
      return Type;
  return std::nullopt;
}

static std::optional<uint64_t> parseNumber(const std::string &Text) {
  uint64_t Value = 0;
  const char *End = Text.data() + Text.size();
  auto [Stop, Failure] = std::from_chars(Text.data(), End, Value);
  if (Failure != std::errc() || Stop != End)
    return std::nullopt;
  return Value;
}

static int readNumber(const char *Name, int Default, uint64_t Least,
                      uint64_t Most) {
  std::string Text = readVariable(Name);
  if (Text.empty())
    return Default;
  std::optional<uint64_t> Value = parseNumber(Text);
  if (!Value || *Value < Least || *Value > Most)
    failTool(fmt::format("{} is '{}', but must be a number from {} to {}", Name,
                         Text, Least, Most));
  return static_cast<int>(*Value);
}

static uint64_t readMemory(const char *Name, uint64_t Default) {
  std::string Text = readVariable(Name);
  if (Text.empty())
    return Default;
  size_t Unit = std::string_view("kmgt").find(Text.back());
  unsigned Shift = Unit == std::string_view::npos ? 0 : 10 * (Unit + 1);
  std::optional<uint64_t> Value =
      parseNumber(Text.substr(0, Text.size() - (Shift != 0)));
  if (!Value || *Value > UINT64_MAX >> Shift)
    failTool(fmt::format("{} is '{}', but must be a size such "
                         "as 4096, 512M or 16G",
                         Name, Text));
  return *Value << Shift;
}

/// libomp aborts on a value that it does not understand, even an empty one.
static void tidyThreadCounts() {
  constexpr const char *Name = "OMP_NUM_THREADS";
  constexpr uint64_t MostThreads = 32768;
  std::string Text = readVariable(Name), Tidy;
  for (size_t Begin = 0; !Text.empty() && Begin <= Text.size();) {
    size_t End = std::min(Text.find(',', Begin), Text.size());
    std::string Item = normalize(Text.substr(Begin, End - Begin));
    if (uint64_t Count = parseNumber(Item).value_or(0);
        Count < 1 || Count > MostThreads)
      failTool(fmt::format("{} is '{}', but must be a number from 1 to {}, or "
                           "a list of such numbers",
                           Name, Text, MostThreads));
    Tidy += (Begin ? "," : "") + Item;
    Begin = End + 1;
  }
  if (const char *Given = std::getenv(Name); Given && Tidy.empty())
    unsetenv(Name);
  else if (Given && Tidy != Given)
    setenv(Name, Tidy.c_str(), /*replace=*/1);
}

int countDevices(acc_device_t Type, const Settings &Chosen) {
  if (Type != acc_device_cpu && Type != acc_device_nvidia &&
      Type != acc_device_radeon)
    return Type == acc_device_host;
  auto Gpus = static_cast<int>(gpusOf(Type).Usable.size());
  if (Type != acc_device_cpu)
    return Gpus;
  return Gpus ? std::min(Gpus, Chosen.CpuDevices) : Chosen.CpuDevices;
}

/// A program that was built for a GPU never leaves it in silence.
static acc_device_t chooseDefaultType() {
  std::vector<acc_device_t> Compiled = compiledTypes();
  // Fibers come last.
  std::ranges::stable_partition(
      Compiled, [](acc_device_t Type) { return Type != acc_device_cpu; });
  for (acc_device_t Type : Compiled)
    if (!gpusOf(Type).Usable.empty())
      return Type;
  for (acc_device_t Type : Compiled)
    warn("regions will run on the CPU device, not on a GPU: " +
         gpusOf(Type).Problem);
  return acc_device_cpu;
}

static acc_device_t readType() {
  std::string Text = readVariable("ACC_DEVICE_TYPE");
  std::optional<acc_device_t> Type =
      Text.empty() ? acc_device_default : deviceTypeNamed(Text);
  if (!Type)
    failTool(fmt::format("ACC_DEVICE_TYPE is '{}', but must be cpu, host, "
                         "nvidia or radeon",
                         Text));
  if (Type == acc_device_cpu || Type == acc_device_host)
    return *Type;
  if (Type != acc_device_nvidia && Type != acc_device_radeon)
    return chooseDefaultType();
  if (gpusOf(*Type).Usable.empty())
    failTool(fmt::format("ACC_DEVICE_TYPE asks for '{}', but {}", Text,
                         gpusOf(*Type).Problem));
  return *Type;
}

static Settings readSettings() {
  constexpr uint64_t DefaultScratch = 256 << 20;
  tidyThreadCounts();
  Settings Result;
  Result.Type = readType();
  Result.CpuDevices =
      readNumber("ACCTWIN_CPU_DEVICES", Result.CpuDevices, 1, MostCpuDevices);
  int Count = countDevices(Result.Type, Result);
  Result.DeviceNumber = readNumber(
      "ACC_DEVICE_NUM", Result.Type == acc_device_cpu ? 0 : localRank() % Count,
      0, Count - 1);
  Result.CpuMemory =
      readMemory("ACCTWIN_CPU_MEMORY",
                 uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE));
  Result.GpuScratch = readMemory("ACCTWIN_GPU_SCRATCH", DefaultScratch);
  return Result;
}

const Settings &settings() {
  static const Settings Read = readSettings();
  return Read;
}

} // namespace acctwin::runtime
