// The settings of a translation unit, and messages to its author.
//
// LLVM's diagnostics have a place only under -g, so these give their own.
#include "compiler-pass/passes/Unit.h"

namespace acctwin::pass {

Settings::Settings(const Described &Unit)
    : Compare(Unit.word(key::Compare).value_or(abi::CompareMode::Off)),
      DeviceFma(Unit.word(key::FmaSetting) == abi::Switch::On),
      GpuFma(Unit.word(key::FmaSetting) != abi::Switch::Off),
      Gpus(Unit.text(key::Gpus)), HeapArrays(Unit.flag(key::HeapArrays)),
      ImplicitReduction(Unit.word(key::ImplicitReduction) != abi::Switch::Off),
      Info(Unit.word(key::Info) == abi::Switch::On),
      Warnings(!Unit.Keys.has(key::Warnings) || Unit.flag(key::Warnings)) {}

static std::string placeOf(const Directive &Where) {
  return (Where.text(key::File) + ":" + Twine(Where.number(key::Line)) + ": ")
      .str();
}

void Settings::warn(const Directive &Where, const Twine &Text) const {
  if (Warnings)
    errs() << (placeOf(Where) + "warning: " + Text + "\n").str();
}

void Settings::inform(const Directive &Where, const Twine &Text) const {
  if (Info)
    errs() << (placeOf(Where) + "remark: " + Text + "\n").str();
}

void reportError(const Directive &Where, const Twine &Text) {
  Where.Begin->getContext().emitError(placeOf(Where) + Text);
}

} // namespace acctwin::pass
