// The files that commands write.
#pragma once

#include "tools/acctwin/Commands.h"

#include <cstdio>
#include <functional>
#include <map>

namespace acctwin::tool {

/// Equal for two spellings of one path, whether or not the file exists.
std::string resolvedPath(const std::string &Path);

/// \p Path, made relative if it lies below the working directory.
std::string pathFromHere(const std::string &Path);

/// Throws Error if \p Path is one of \p Inputs under any name, a golden file or
/// a JSON report.
void requireOverwritable(const std::string &Path, const Words &Inputs);

/// Creates or empties \p Path, and has \p Write fill it. Throws Error.
void writeFile(const std::string &Path,
               const std::function<void(std::FILE *)> &Write);

/// Gives each file, by its resolved path, new contents and its old permissions.
/// Each is whole at every moment, and none changes unless all could be written.
/// Throws Error.
void replaceFiles(const std::map<std::string, std::string> &Contents);

} // namespace acctwin::tool
