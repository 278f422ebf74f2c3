// Carries out data clauses (OpenACC 3.3, 2.7 and 2.14.4).
#pragma once

#include "runtime/data/Requests.h"
#include "runtime/site/Step.h"

namespace acctwin::runtime {

/// Where, and on which queue, a directive's data clauses act. Callers hold the
/// device's lock.
struct DataAction {
  Environment &Device;
  Place Where;
  Queue *On = nullptr;
};

/// The data that a `data` or compute construct holds.
class DataScope {
public:
  explicit DataScope(const DataAction &Action) : Action(Action) {}

  /// May be called again, to hold more.
  void enter(std::vector<Request> Requests);
  void leave();

  const DataAction Action;
  const Step Began = Step::current();

private:
  struct Hold {
    Request Asked;
    MappingRef Mapped;
  };
  std::vector<Hold> Holds;
  std::vector<Address> Attached;
};

enum class Release : uint8_t { Once, Finalize };
enum class IfAbsent : uint8_t { Fail, Skip };

void enterData(const DataAction &Action, std::vector<Request> Requests);
void exitData(const DataAction &Action, const std::vector<Request> &Requests,
              Release How);
/// Maps data for as long as the program runs.
void declareData(const DataAction &Action, std::vector<Request> Requests);
void updateData(const DataAction &Action, const std::vector<Request> &Requests,
                IfAbsent Absent);

/// The device address for a `use_device` clause. Libraries may write there.
Address useDevice(const DataAction &Action, const Span &Data, IfAbsent Absent);

} // namespace acctwin::runtime
