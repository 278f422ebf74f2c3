// Splits C, C++ and Fortran into tokens, with no preprocessing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace acctwin::source {

enum class Form : uint8_t { C, Free, Fixed };

/// By the name's ending, unless the text shows the other form of Fortran.
Form formOf(std::string_view Path, std::string_view Text);

struct Token {
  std::string Text; ///< In lower case for Fortran.
  size_t Begin = 0; ///< Offsets in the file.
  size_t End = 0;

  bool isName() const;
  bool isNumber() const;
  bool operator==(std::string_view Other) const { return Text == Other; }
  bool operator==(const Token &Other) const { return Text == Other.Text; }
};
using Tokens = std::span<const Token>;

/// Stands for `#pragma acc` or `!$acc`.
inline constexpr std::string_view DirectiveMark = "#acc";
/// Stands for a whole line of the preprocessor, or another tool's directive.
inline constexpr std::string_view ForeignMark = "#";
/// Follows a directive, and each statement of Fortran.
inline constexpr std::string_view EndMark = "\n";

/// Comments and the marks that continue a line give no token.
std::vector<Token> tokenize(std::string_view Text, Form Layout);

/// The index of the bracket that closes the one at \p Open, or the size.
size_t closing(Tokens All, size_t Open);

/// The parts between each \p Separator that no bracket encloses.
std::vector<Tokens> split(Tokens All, std::string_view Separator);

bool contains(Tokens All, std::string_view Text);
bool equal(Tokens One, Tokens Other);

/// Whether \p Word is among the blank-separated \p Words.
bool isOneOf(std::string_view Word, std::string_view Words);

std::string lowerCase(std::string_view Text);

} // namespace acctwin::source
