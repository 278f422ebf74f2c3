// The JSON of a marker or a site, read and written only by typed keys.
//
// Both front ends and the passes use it. It is C++17, as part of the Flang
// plugin must be.
#pragma once
#include "acctwin/abi/Keys.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace acctwin {

/// A key that is absent reads as false, 0 or "".
class KeyValues {
public:
  struct Entry {
    template <class Type, class Given>
    Entry(abi::Key<Type> Key, const Given &Content)
        : Spelling(Key.Spelling), Value(encode<Type>(Content)) {}

    const char *Spelling;
    llvm::json::Value Value;
  };

  KeyValues() = default;
  KeyValues(std::initializer_list<Entry> Entries) {
    for (const Entry &Each : Entries)
      Object[Each.Spelling] = Each.Value;
  }

  /// JSON that is not an object has no keys.
  static llvm::Expected<KeyValues> parse(llvm::StringRef Json) {
    llvm::Expected<llvm::json::Value> Parsed = llvm::json::parse(Json);
    if (!Parsed)
      return Parsed.takeError();
    KeyValues Result;
    if (llvm::json::Object *Found = Parsed->getAsObject())
      Result.Object = std::move(*Found);
    return Result;
  }
  std::string json() const {
    return llvm::formatv("{0}", llvm::json::Value(llvm::json::Object(Object)));
  }

  template <class Type> bool has(abi::Key<Type> Key) const {
    return Object.get(Key.Spelling);
  }
  bool flag(abi::Key<abi::Flag> Key) const {
    return Object.getBoolean(Key.Spelling).value_or(false);
  }
  int64_t number(abi::Key<abi::Number> Key) const {
    return Object.getInteger(Key.Spelling).value_or(0);
  }
  llvm::StringRef text(abi::Key<abi::Text> Key) const {
    return Object.getString(Key.Spelling).value_or("");
  }
  template <class Enum> std::optional<Enum> word(abi::Key<Enum> Key) const {
    return abi::parseWord<Enum>(Object.getString(Key.Spelling).value_or(""));
  }
  /// Null if it is absent.
  const llvm::json::Value *get(abi::Key<abi::TypeDescription> Key) const {
    return Object.get(Key.Spelling);
  }

  /// Text that is not UTF-8 is mended.
  template <class Type, class Given>
  void set(abi::Key<Type> Key, const Given &Content) {
    Object[Key.Spelling] = encode<Type>(Content);
  }
  template <class Type> void erase(abi::Key<Type> Key) {
    Object.erase(Key.Spelling);
  }
  /// Sets every key that \p Other has.
  void merge(const KeyValues &Other) {
    for (const auto &[Key, Value] : Other.Object)
      Object[Key] = Value;
  }
  /// Takes a plugin's argument, `KEY=VALUE`, which the driver made from a key.
  void setFromArgument(llvm::StringRef Argument) {
    auto [Key, Value] = Argument.split('=');
    Object[Key.str()] = encode<abi::Text>(Value);
  }

private:
  template <class Type, class Given>
  static llvm::json::Value encode(const Given &Content) {
    constexpr bool IsBool = std::is_same_v<Given, bool>;
    if constexpr (std::is_same_v<Type, abi::Flag>) {
      static_assert(IsBool, "this key holds a flag");
      return Content;
    } else if constexpr (std::is_same_v<Type, abi::Number>) {
      static_assert(std::is_integral_v<Given> && !IsBool,
                    "this key holds a number");
      return static_cast<int64_t>(Content);
    } else if constexpr (std::is_same_v<Type, abi::Text>) {
      llvm::StringRef Text = Content;
      return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
    } else if constexpr (std::is_same_v<Type, abi::Numbers>) {
      llvm::json::Array Numbers;
      for (auto Each : Content)
        Numbers.push_back(encode<abi::Number>(Each));
      return Numbers;
    } else if constexpr (std::is_same_v<Type, abi::Objects>) {
      llvm::json::Array Objects;
      for (const KeyValues &Each : Content)
        Objects.push_back(llvm::json::Object(Each.Object));
      return Objects;
    } else if constexpr (std::is_same_v<Type, abi::TypeDescription>) {
      static_assert(std::is_same_v<Given, llvm::json::Value>,
                    "this key holds the description of a type");
      return Content;
    } else {
      return abi::spell<Type>(Content);
    }
  }

  llvm::json::Object Object;
};

} // namespace acctwin
