// Prints what a GPU kernel asked to print.
#include "runtime/gpu/Messages.h"
#include "acctwin/abi/GpuLaunch.h"
#include "runtime/base/Poison.h"
#include "runtime/gpu/library/Format.h"

#include <algorithm>
#include <cstdio>
#include <string>

namespace acctwin::runtime {
using library::Conversion;
using library::isOneOf;

template <class Value> static Value take(std::string_view &Rest) {
  Value Taken{};
  Rest.remove_prefix(Rest.copy(reinterpret_cast<char *>(&Taken), sizeof Taken));
  return Taken;
}

static std::string takeText(std::string_view &Rest) {
  std::string Text(Rest.substr(0, Rest.find('\0')));
  Rest.remove_prefix(std::min(Text.size() + 1, Rest.size()));
  return Text;
}

/// The flags, width and precision, with each star's number in its place.
static std::string takeLayout(const Conversion &Next, std::string_view &Rest) {
  std::string Layout;
  for (const char *At = Next.Begin; At != Next.Length; ++At) {
    if (*At != '*') {
      Layout += *At;
      continue;
    }
    auto Number = static_cast<int>(take<int64_t>(Rest));
    if (Number < 0 && Layout.back() == '.')
      Layout.pop_back();
    else
      Layout += std::to_string(Number);
  }
  return Layout;
}

static void printConversion(std::FILE *Stream, const Conversion &Next,
                            std::string_view &Rest) {
  std::string Layout = takeLayout(Next, Rest);
  auto Print = [&](const char *Length, auto Value) {
    std::fprintf(Stream, (Layout + Length + Next.Letter).c_str(), Value);
  };
  std::string Length(Next.Length, Next.End - 1);
  if (Next.Letter == 's')
    Print("", takeText(Rest).c_str());
  else if (Next.Letter == 'p')
    Print("", take<void *>(Rest));
  else if (Next.Letter == 'n')
    take<void *>(Rest);
  else if (isOneOf(Next.Letter, "aAeEfFgG"))
    Print("", take<double>(Rest));
  else if (!library::takesArgument(Next.Letter))
    std::fputc(Next.Letter, Stream);
  else if (Length.empty() || Length[0] == 'h' || Next.Letter == 'c')
    Print(Length.c_str(), static_cast<int>(take<int64_t>(Rest)));
  else
    Print("ll", take<long long>(Rest));
}

/// Null for any but the two streams that are known to be open.
static std::FILE *streamOf(const abi::GpuMessage &Message) {
  Address Host = unpoison(Message.Stream).value_or(Message.Stream);
  if (Host == 1 || Host == addressOf(stdout))
    return stdout;
  return Host == 2 || Host == addressOf(stderr) ? stderr : nullptr;
}

bool printMessages(std::string_view Packed) {
  while (!Packed.empty()) {
    std::string_view Rest = Packed;
    auto Message = take<abi::GpuMessage>(Rest);
    if (Message.Size < sizeof Message || Message.Size > Packed.size())
      break;
    Rest = Rest.substr(0, Message.Size - sizeof Message);
    Packed.remove_prefix(Message.Size);

    std::FILE *Stream = streamOf(Message);
    if (!Stream)
      return false;
    std::string Format = takeText(Rest);
    for (const char *At = Format.c_str(); *At;) {
      Conversion Next = library::findConversion(At);
      std::fwrite(At, 1, Next.Begin - At, Stream);
      if (Next.Letter)
        printConversion(Stream, Next, Rest);
      At = Next.End;
    }
  }
  return true;
}

} // namespace acctwin::runtime
