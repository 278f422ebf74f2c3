// Works out which part of an array a directive should name, and where.
#pragma once

#include "lib/cure/Editor.h"

namespace acctwin::cure {

/// The outermost loop around \p Inner in which the device can do nothing, or
/// \p Inner itself.
const Statement &hoisted(const SourceFile &File, const Statement &Inner);

/// Whether the device can do nothing in \p Within, and control leaves it only
/// at its end.
bool isHostOnly(const SourceFile &File, const Statement &Within);

/// Just what \p Use reaches in a pass through \p Within, as a clause before or
/// after that would spell it. Empty if the text does not show it.
std::string sectionReached(const SourceFile &File, const Mention &Use,
                           const Statement &Within);

/// Whether \p Some, which stands in \p From, has the same value at \p To.
bool meansTheSame(const SourceFile &File, Tokens Some, const Statement &From,
                  const Statement &To);

/// Whether the host may have given values to what \p Listed names.
bool isSetOnHost(const SourceFile &File, const Item &Listed);

/// Whether the file shows code on the device that may write \p Variable.
bool mayDeviceWrite(const SourceFile &File, const Path &Variable);

/// Whether \p Name is a function of this file with a directive in it.
bool hasDirectives(const SourceFile &File, std::string_view Name);

bool isInMacro(const SourceFile &File, std::string_view Name);

} // namespace acctwin::cure
