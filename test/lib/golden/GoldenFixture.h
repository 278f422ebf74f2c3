// Makes, damages and reads golden files for tests.
#pragma once

#include "lib/base/Error.h"
#include "lib/golden/Reader.h"
#include "lib/golden/Writer.h"

#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace acctwin::golden {

class GoldenFixture : public testing::Test {
protected:
  void SetUp() override {
    Folder = testing::TempDir() + "acctwin-golden-XXXXXX";
    ASSERT_NE(mkdtemp(Folder.data()), nullptr);
    Path = Folder + "/größe 1.dat";
  }
  void TearDown() override { std::filesystem::remove_all(Folder); }

  static Record head(std::string_view Name, const ElementType &Type,
                     uint64_t Count) {
    return Record::of(RecordKind::Named,
                      {{"a.c", 7, "main"}, Name, &Type, Count});
  }

  static void add(Writer &Out, std::string_view Name,
                  const std::vector<double> &Values) {
    const ElementType &Type = scalarType(ScalarKind::F64);
    Out.add(head(Name, Type, Values.size()), Type, Values.data());
  }

  static void commit(Writer &Out) {
    Out.finish();
    placeFile(Out.file().partialPath(), Out.file().targetPath());
  }

  static std::string valuesOf(Reader &In, const Record &Head) {
    std::string Bytes;
    Reader::ValueStream Values(In, Head);
    for (auto Piece = Values.next(); !Piece.empty(); Piece = Values.next()) {
      EXPECT_EQ(Piece.size() % Head.ElementSize, 0u);
      Bytes += Piece;
    }
    return Bytes;
  }

  template <typename T> static std::string bytesOf(const std::vector<T> &All) {
    const char *Start = reinterpret_cast<const char *>(All.data());
    return {Start, Start + All.size() * sizeof(T)};
  }

  static std::string contents(const std::string &Name) {
    std::ostringstream Bytes;
    Bytes << std::ifstream(Name, std::ios::binary).rdbuf();
    return Bytes.str();
  }

  void store(std::string_view Bytes) const {
    // Some file systems flush a file that is truncated and written again.
    std::filesystem::remove(Path);
    std::ofstream(Path, std::ios::binary) << Bytes;
  }

  /// Why a file of \p Bytes is refused, or "" if it is not.
  std::string refusalOf(std::string_view Bytes) const {
    store(Bytes);
    try {
      Reader In(Path);
      In.requireWhole();
      In.verify();
      return "";
    } catch (const Error &Failure) {
      return Failure.what();
    }
  }

  std::string Folder;
  std::string Path;
};

} // namespace acctwin::golden
