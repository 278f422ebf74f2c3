// Runs llvm-symbolizer as a process, so that programs need not load LLVM.
#include "lib/report/CallStack.h"

#include "lib/base/Command.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <dlfcn.h>
#include <execinfo.h>
#include <fmt/core.h>
#include <link.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

namespace acctwin {

static constexpr size_t MostFrames = 128;

static const link_map *moduleOf(const void *Address) {
  Dl_info Ignored;
  link_map *Module = nullptr;
  dladdr1(Address, &Ignored, reinterpret_cast<void **>(&Module),
          RTLD_DL_LINKMAP);
  return Module;
}

/// The C library and the runtimes that start threads.
static bool isSystems(const link_map &Module) {
  std::string_view Name = Module.l_name;
  Name.remove_prefix(Name.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libc.so", "ld-", "libomp.", "libgomp.", "libstdc++."},
      [&](const char *Start) { return Name.starts_with(Start); });
}

/// Where the bracket at \p Close opens.
static size_t openingOf(const std::string &Text, size_t Close, char Open) {
  int Depth = 0;
  for (size_t At = Close + 1; At-- > 0;) {
    Depth += (Text[At] == Text[Close]) - (Text[At] == Open);
    if (Depth == 0)
      return At;
  }
  return Text.size();
}

std::string sourceNameOf(std::string Symbol) {
  // Flang: _QMmodulePname. Its names are in lower case.
  if (Symbol.starts_with("_Q"))
    return Symbol.substr(Symbol.find_last_of("PQ") + 1);
  if (size_t Module = Symbol.find("_MOD_"); Module != Symbol.npos)
    return Symbol.substr(Module + std::strlen("_MOD_"));
  size_t Close = Symbol.rfind(')');
  if (Close == Symbol.npos)
    return Symbol.substr(0, Symbol.find('.')); // As in "solve.cold".
  Symbol.resize(openingOf(Symbol, Close, '('));
  // Only a template's symbol has its result type.
  if (Symbol.ends_with('>') && !Symbol.ends_with("operator>")) {
    Symbol.resize(openingOf(Symbol, Symbol.size() - 1, '<'));
    Symbol.erase(0, Symbol.rfind(' ', Symbol.find('<')) + 1);
  }
  return Symbol;
}

void CallStack::symbolize(const std::vector<void *> &Addresses) {
  std::vector<std::string> Command{ACCTWIN_SYMBOLIZER, "--output-style=JSON"};
  std::vector<void *> Asked;
  for (void *Address : Addresses) {
    const link_map *Module = moduleOf(Address);
    if (!Known.try_emplace(Address).second || !Module || isSystems(*Module))
      continue;
    // The address is that of the instruction after the call.
    Command.push_back(
        fmt::format("\"{}\" {:#x}",
                    *Module->l_name ? Module->l_name
                                    : fmt::format("/proc/{}/exe", getpid()),
                    reinterpret_cast<uintptr_t>(Address) - Module->l_addr - 1));
    Asked.push_back(Address);
  }
  if (Asked.empty())
    return;
  std::optional<std::string> Text = outputOf(Command);
  if (!Text) {
    Problem =
        fmt::format("cannot run {}: {}", Command[0], std::strerror(errno));
    return;
  }
  auto Answers = nlohmann::json::parse(*Text, nullptr, false);
  for (size_t Index = 0;
       Answers.is_array() && Index < Asked.size() && Index < Answers.size();
       ++Index)
    for (const auto &Frame : Answers[Index].value("Symbol", nlohmann::json()))
      if (std::string Name = Frame.value("FunctionName", ""); !Name.empty())
        Known[Asked[Index]].push_back({sourceNameOf(Name),
                                       Frame.value("FileName", ""),
                                       Frame.value("Line", 0U)});
}

bool CallStack::leavesOutOurs() {
  const link_map *Own = moduleOf(&MostFrames);
  return Own && *Own->l_name;
}

std::vector<StackFrame> CallStack::frames() {
  int ProgramErrno = errno;
  std::vector<void *> Addresses(MostFrames);
  Addresses.resize(backtrace(Addresses.data(), MostFrames));
  // Kernels and twins lie between our own frames.
  const link_map *Own = moduleOf(&MostFrames);
  auto IsOurs = [&](void *Each) {
    return leavesOutOurs() && moduleOf(Each) == Own;
  };
  Addresses.erase(
      Addresses.begin(),
      std::find_if(Addresses.rbegin(), Addresses.rend(), IsOurs).base());
  symbolize(Addresses);
  std::vector<StackFrame> Frames;
  for (void *Address : Addresses)
    Frames.insert(Frames.end(), Known[Address].begin(), Known[Address].end());
  // Fortran's main program is called from a `main` of the compiler's.
  auto Main = std::ranges::find_if(Frames, [](const StackFrame &Each) {
    return Each.Function == "main" || Each.Function == "MAIN__";
  });
  if (Main != Frames.end())
    Frames.erase(Main + 1, Frames.end());
  errno = ProgramErrno;
  return Frames;
}

} // namespace acctwin
