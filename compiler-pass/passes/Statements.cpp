// Describes places in the source to the runtime.
//
// Lines are kept in the program, as its source may have changed or be on
// another machine by the time that it runs.
#include "compiler-pass/passes/Statements.h"
#include "compiler-pass/passes/RuntimeCalls.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace acctwin::pass {

static constexpr size_t MaxQuotedBytes = 160;

std::string Statements::lineText(StringRef File, unsigned Line) {
  auto [Entry, IsNew] = Sources.try_emplace(File);
  Source &Known = Entry->second;
  // Reading a pipe a second time would wait for ever.
  if (IsNew && sys::fs::is_regular_file(File))
    if (auto Read = MemoryBuffer::getFile(File)) {
      Known.Buffer = std::move(*Read);
      Known.Buffer->getBuffer().split(Known.Lines, '\n');
    }
  std::string Text;
  for (; Line >= 1 && Line <= Known.Lines.size(); ++Line) {
    StringRef Part = Known.Lines[Line - 1].trim();
    bool Continues = Part.consume_back("\\");
    Text += Part;
    if (!Continues)
      break;
  }
  replace(Text, '\t', ' ');
  if (Text.size() > MaxQuotedBytes)
    Text = Text.substr(0, MaxQuotedBytes) + "...";
  return json::isUTF8(Text) ? Text : json::fixUTF8(Text);
}

Constant *Statements::text(StringRef Text) {
  Constant *&Known = Texts[Text];
  return Known ? Known : Known = makeText(Unit, Text);
}

Constant *Statements::make(StringRef File, unsigned Line, uint32_t Flags) {
  Constant *&Known = Made[{text(File), Line, Flags}];
  if (Known)
    return Known;
  IRBuilder<> Build(Unit.getContext());
  Constant *Fields = ConstantStruct::getAnon(
      {text(File), text(lineText(File, Line)), Build.getInt32(Line),
       Build.getInt32(Flags), Build.getInt32(0)});
  return Known = new GlobalVariable(Unit, Fields->getType(), false,
                                    GlobalValue::PrivateLinkage, Fields,
                                    "acctwin.statement");
}

Constant *Statements::of(const Instruction &Access, uint32_t Flags) {
  const DILocation *Where = Access.getDebugLoc();
  if (!Where)
    return make(Unit.getSourceFileName(), 0, Flags);
  // Clang takes the working folder off an absolute path, but not off the one in
  // a directive's marker.
  SmallString<128> File = Where->getFilename();
  if (sys::path::is_absolute(Unit.getSourceFileName()))
    sys::path::make_absolute(Where->getDirectory(), File);
  return make(File, Where->getLine(), Flags);
}

Constant *Statements::of(const Directive &Marked, uint32_t Flags) {
  return make(Marked.text(key::File), Marked.number(key::Line), Flags);
}

void Statements::announceFiles() {
  // Before any of the program's own constructors can have a finding.
  constexpr int Priority = 101;
  IRBuilder<> Build(Unit.getContext());
  Function *Start =
      Function::Create(FunctionType::get(Build.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "acctwin.sources", Unit);
  Build.SetInsertPoint(BasicBlock::Create(Unit.getContext(), "", Start));
  for (const auto &[Name, Known] : Sources) {
    SmallString<128> Path = Name;
    if (!Known.Buffer || sys::fs::make_absolute(Path))
      continue;
    callRuntime(Build, "source", Build.getVoidTy(),
                {text(Name), text(Path),
                 Build.getInt64(xxh3_64bits(Known.Buffer->getBuffer()))});
  }
  Build.CreateRetVoid();
  appendToGlobalCtors(Unit, Start, Priority);
}

} // namespace acctwin::pass
