// The commands of `acctwin`.
//
// Each takes the words after its name, returns the exit status, and throws
// Error when it cannot do its job.
#pragma once

#include <string>
#include <vector>

namespace acctwin::tool {

class Progress;

using Words = std::vector<std::string>;

int info(const Words &Arguments);
int list(const Words &Arguments);
int show(const Words &Arguments);
int diff(const Words &Arguments);
/// `diff --suggest`, given the files.
int suggest(const Words &Paths, Progress &Meter);
int mergeReports(const Words &Arguments);
int fix(const Words &Arguments);
int printOptions(const Words &Arguments);

} // namespace acctwin::tool
