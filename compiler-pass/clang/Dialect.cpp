// Rewrites a pragma's tokens before Clang parses them, to add our own
// directives and to read spellings that Clang rejects.
#include "compiler-pass/clang/Dialect.h"
#include "compiler-pass/clang/Builder.h"
#include "compiler-pass/clang/OldSpellings.h"
#include "compiler-pass/clang/Pragma.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/MacroInfo.h"

namespace acctwin::frontend {
namespace {

constexpr char EmptyMacro[] = "__acctwin_nothing";

class Dialect : public PPCallbacks {
public:
  Dialect(Preprocessor &Source, Extensions &Added,
          DirectiveCallback OnDirective)
      : Source(Source), Added(Added), OnDirective(std::move(OnDirective)) {}

  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override;
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override;
  void MacroDefined(const Token &, const MacroDirective *Macro) override;

private:
  std::array<StringRef, 2> peekWords() const;
  void disguiseCompare(Pragma &Line, abi::DirectiveKind Kind);
  void rewrite(abi::DirectiveKind CompareKind);

  Preprocessor &Source;
  Extensions &Added;
  DirectiveCallback OnDirective;
  bool InKernels = false;
  bool WarnedOfRestrict = false;
};

/// Looks ahead in the raw text, since other pragmas' handlers expect to find
/// the lexer untouched.
std::array<StringRef, 2> Dialect::peekWords() const {
  std::array<StringRef, 2> Words;
  // Lexer is the only kind of PreprocessorLexer.
  const auto *Current = static_cast<Lexer *>(Source.getCurrentLexer());
  if (!Current)
    return Words;
  StringRef Buffer = Current->getBuffer();
  Lexer Raw({}, Source.getLangOpts(), Buffer.begin(),
            Current->getBufferLocation(), Buffer.end());
  for (StringRef &Word : Words) {
    Token Next;
    Raw.LexFromRawLexer(Next);
    if (Next.isNot(tok::raw_identifier))
      break;
    Word = Next.getRawIdentifier();
  }
  return Words;
}

/// `compare(list)` becomes `update self(list)`, and `compare all`, `wait`.
void Dialect::disguiseCompare(Pragma &Line, abi::DirectiveKind Kind) {
  Word Directive{Line.Words.front().Name};
  bool All = Kind == abi::DirectiveKind::Compare && Line.Words.size() == 2 &&
             Line.name(1) == "all" && Line.Words.front().Arguments.empty();
  if (!All && (Line.Words.size() > 1 || Line.Words.front().inside().empty())) {
    diagnose(Source.getDiagnostics(), DiagnosticsEngine::Error,
             Directive.location(),
             "expected a list of variables, as in 'compare(a[0:n], s)'");
    return Line.Words.clear();
  }
  Line.rename(Directive, All ? "wait" : "update");
  Line.rename(Line.Words.front(), "self");
  Line.Words.resize(All ? 0 : 1);
  Line.Words.insert(Line.Words.begin(), Directive);
  Added.TrueKinds[Directive.location()] = Kind;
}

void Dialect::rewrite(abi::DirectiveKind CompareKind) {
  Token Namespace, Next;
  Source.LexUnexpandedToken(Namespace);
  Tokens Written;
  for (Source.Lex(Next); Next.isNot(tok::eod); Source.Lex(Next))
    Written.push_back(Next);

  Pragma Line(Source, Written);
  StringRef Directive = Line.name(0);
  bool IsCompute = llvm::is_contained({"parallel", "kernels", "serial"},
                                      std::string_view(Directive));
  if (IsCompute)
    InKernels = Directive == "kernels";
  if (Directive == "compare")
    disguiseCompare(Line, CompareKind);
  readOldSpellings(Line, InKernels);
  if (Line.name(0) == "loop")
    for (StringRef Level : {"gang", "worker", "vector"})
      if (Line.find(Level))
        Added.Levels[Line.Words.front().location()].push_back(Level);

  // `#pragma region` is one that Clang knows, and that does nothing.
  bool Dropped = Line.Words.empty() && !Written.empty();
  Tokens Result = Line.lex(Dropped ? "region" : "acc", Namespace.getLocation());
  llvm::append_range(Result, Line.tokens());
  Result.push_back(Next);
  // Clang takes a `break` in a loop that is itself a compute construct's
  // statement for a branch out of the construct. A scope between them helps.
  if (IsCompute && Line.name(1) != "loop" &&
      llvm::is_contained({"for", "while", "do"},
                         std::string_view(peekWords()[0])))
    llvm::append_range(Result, Line.lex("if(0){}else", Next.getLocation()));

  auto Stream = std::make_unique<Token[]>(Result.size());
  llvm::copy(Result, Stream.get());
  Source.EnterTokenStream(std::move(Stream), Result.size(),
                          /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
}

void Dialect::PragmaDirective(SourceLocation Where, PragmaIntroducerKind) {
  auto [Namespace, Directive] = peekWords();
  bool IsGolden =
      (Namespace == "nvidia" || Namespace == "pgi") && Directive == "compare";
  if (Namespace == "acc" || IsGolden) {
    OnDirective(Where);
    rewrite(IsGolden ? abi::DirectiveKind::Golden
                     : abi::DirectiveKind::Compare);
  } else if (Namespace.equals_insensitive("acc")) {
    diagnose(Source.getDiagnostics(), DiagnosticsEngine::Warning, Where,
             "this pragma is ignored: in C and C++, 'acc' is in lower case");
  }
}

void Dialect::MacroDefined(const Token &, const MacroDirective *Macro) {
  // To a compiler with a pass for each side, the answer is a constant.
  ArrayRef<Token> Body = Macro->getMacroInfo()->tokens();
  for (size_t At = 0; At + 2 < Body.size(); ++At) {
    const IdentifierInfo *Callee = Body[At + 2].getIdentifierInfo();
    if (Body[At].isNot(tok::kw_constexpr) || Body[At + 1].isNot(tok::l_paren) ||
        !Callee || !Callee->isStr("acc_on_device"))
      continue;
    auto &Keyword = const_cast<Token &>(Body[At]);
    Keyword.setKind(tok::identifier);
    Keyword.setIdentifierInfo(Source.getIdentifierInfo(EmptyMacro));
    diagnose(Source.getDiagnostics(), DiagnosticsEngine::Warning,
             Keyword.getLocation(),
             "'acc_on_device' is no constant, so this is read as a plain 'if'");
  }
}

/// The driver defines `restrict` for C++, as NVIDIA's compiler accepts it.
void Dialect::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                           SourceRange, const MacroArgs *) {
  const SourceManager &Sources = Source.getSourceManager();
  if (WarnedOfRestrict || !Name.getIdentifierInfo()->isStr("restrict") ||
      Sources.isInSystemHeader(Name.getLocation()) ||
      !Sources.isWrittenInCommandLineFile(
          Macro.getMacroInfo()->getDefinitionLoc()))
    return;
  WarnedOfRestrict = true;
  diagnose(Source.getDiagnostics(), DiagnosticsEngine::Warning,
           Name.getLocation(),
           "C++ has no 'restrict'; it is read as '__restrict' in this file");
}

} // namespace

static constexpr std::array<StringRef, 10> Operators{
    "", "+", "*", "max", "min", "&", "|", "^", "&&", "||"};

std::string anyBaseName(unsigned Rank, StringRef Operator) {
  size_t Index = llvm::find(Operators, Operator) - Operators.begin();
  return AnyBaseName + std::to_string(Rank) +
         std::to_string(Index % Operators.size());
}

/// Clang checks the form of a loop too strictly: it rejects even `i = i + n`
/// where the types differ. Any `for` loop can be marked, so the errors are off.
/// So are those for a `routine` that names overloads, which Plugin.cpp reads,
/// and that for a level that is taken, which Rewriter.cpp reports.
static void relaxChecks([[maybe_unused]] DiagnosticsEngine &Engine) {
  // A Clang that is built with assertions lets no error be turned off.
#if !LLVM_ENABLE_ABI_BREAKING_CHECKS
  for (diag::kind Error :
       {diag::err_acc_loop_variable, diag::err_acc_loop_variable_type,
        diag::err_acc_loop_terminating_condition,
        diag::err_acc_loop_not_monotonic, diag::err_acc_routine_overload_set,
        diag::err_acc_clause_in_clause_region})
    Engine.setSeverity(Error, diag::Severity::Ignored, {});
#endif
}

void installDialect(Preprocessor &Source, Extensions &Added,
                    DirectiveCallback OnDirective) {
  std::string Predefines = Source.getPredefines();
  for (unsigned Rank = 0; Rank <= MaxWrappedRank; ++Rank)
    for (StringRef Operator : Operators)
      Predefines += "\nextern int " + std::string(Rank + 1, '*') +
                    anyBaseName(Rank, Operator) + ";\n";
  Predefines += std::string("#define ") + EmptyMacro + "\n";
  Source.setPredefines(Predefines);
  relaxChecks(Source.getDiagnostics());
  Source.addPPCallbacks(
      std::make_unique<Dialect>(Source, Added, std::move(OnDirective)));
}

} // namespace acctwin::frontend
