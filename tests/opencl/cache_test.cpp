#include "support/driver.h"

#include <gtest/gtest.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace clast::test {
namespace {

namespace fs = std::filesystem;

/// Each test works in a folder of its own, and builds one source again as the files change.
class Cache : public testing::Test {
protected:
  void SetUp() override {
    context();
    enter(".");
  }
  void TearDown() override {
    fs::current_path(original);
    fs::remove_all(root);
  }

  void enter(const std::string &folder) {
    fs::create_directories(root / folder);
    fs::current_path(root / folder);
  }

  /// All files have one time, which therefore tells nothing.
  void put(const std::string &path, const std::string &text) {
    fs::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
    fs::last_write_time(root / path, past);
  }

  void link(const std::string &path, const std::string &target) {
    fs::remove(root / path);
    fs::create_symlink(target, root / path);
  }

  /// The value of `N`. The second build may come from the cache.
  int build() const {
    std::vector<int> first(1);
    std::vector<int> second(1);
    for (std::vector<int> *value : {&first, &second})
      Program(prelude + "\nkernel void k(global int *v) { *v = N; }", options)
          .run("k", {{1}}, *value);
    EXPECT_EQ(first, second);
    return second[0];
  }

  std::string prelude;
  std::string options;
  const fs::path original = fs::current_path();
  const fs::path root =
      fs::absolute(testing::TempDir()) / ("clast-cache-" + std::to_string(std::random_device()()));
  const fs::file_time_type past = fs::file_time_type::clock::now() - std::chrono::hours(1);
};

TEST_F(Cache, ChangedAndHiddenHeaders) {
  prelude = "#include <sub/outer.h>";
  options = "-I absent -I o'neil -I second";
  put("o'neil/sub/outer.h", "#include \"n.h\"");
  int value = 0;
  for (const char *path :
       {"second/n.h", "second/n.h", "o'neil/n.h", "absent/n.h", "o'neil/sub/n.h"}) {
    put(path, "#define N " + std::to_string(++value));
    EXPECT_EQ(build(), value) << path;
  }
  fs::remove("o'neil/sub/n.h");
  EXPECT_EQ(build(), 4);
}

TEST_F(Cache, HeadersBehindDotDot) {
  prelude = "#include \"../c/n.h\"";
  options = "-I x/a -I y/a";
  put("x/a/empty", "");
  put("y/a/empty", "");
  put("y/c/n.h", "#define N 1");
  EXPECT_EQ(build(), 1);
  put("x/c/n.h", "#define N 2");
  EXPECT_EQ(build(), 2);
}

TEST_F(Cache, LinksThatLeadElsewhere) {
  prelude = "#include <n.h>";
  options = "-I link -I a -I c";
  put("a/empty", "");
  put("b/empty", "");
  put("c/n.h", "#define N 1");
  link("link", "a");
  EXPECT_EQ(build(), 1);
  // While `link` led to it, `a` was not searched under its own name.
  link("link", "b");
  put("a/n.h", "#define N 2");
  EXPECT_EQ(build(), 2);
}

TEST_F(Cache, ACopyInPlaceOfALink) {
  prelude = "enum { N = 0\n#include \"a.h\"\n#include \"b.h\"\n};";
  put("a.h", "#pragma once\n+ 1");
  link("b.h", "a.h");
  EXPECT_EQ(build(), 1);
  fs::remove("b.h");
  put("b.h", "#pragma once\n+ 1");
  EXPECT_EQ(build(), 2);
}

TEST_F(Cache, HeadersThatAreOnlyAskedFor) {
  prelude = "#define JOIN(a, b) a##b\n#if JOIN(__has_, include)(\"n.h\")\n#define N 1\n"
            "#else\n#define N 2\n#endif";
  EXPECT_EQ(build(), 2);
  put("n.h", "");
  EXPECT_EQ(build(), 1);
}

TEST_F(Cache, AnotherWorkingFolder) {
  prelude = "#include \"n.h\"";
  options = "-I \"" + root.string() + '"';
  put("n.h", "#define N 1");
  put("other/n.h", "#define N 2");
  EXPECT_EQ(build(), 1);
  enter("other");
  EXPECT_EQ(build(), 2);
  fs::remove_all(root / "other");
  EXPECT_EQ(build(), 1);
}

TEST_F(Cache, AHeaderThatChangesDuringBuilds) {
  prelude = "#include \"n.h\"";
  put("n.h", "#define N 0");
  for (int value = 1; value < 8; ++value) {
    put("next.h", "#define N " + std::to_string(value));
    options = "-DROUND=" + std::to_string(value);
    std::jthread editor([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(1 << (value - 1)));
      fs::rename("next.h", "n.h");
    });
    const Program either(prelude + "\nkernel void k(global int *v) { *v = N; }", options);
    editor.join();
    EXPECT_EQ(build(), value);
  }
}

TEST_F(Cache, TheDateIsThatOfTheBuild) {
  auto now = [](const char *format) {
    const std::time_t time = std::time(nullptr);
    std::string text(64, '\0');
    text.resize(std::strftime(text.data(), text.size(), format, std::localtime(&time)));
    return text;
  };
  auto stamp = [](const std::string &macro) {
    std::vector<char> text(64);
    Program("#define JOIN(a, b) a##b\nkernel void k(global char *text) {\n"
            "for (int i = 0; text[i] = " +
            macro + "[i], text[i]; ++i); }")
        .run("k", {{1}}, text);
    return std::string(text.data());
  };
  for (const auto &[macro, format] : {std::pair{"__DATE__", "%b %e %Y"}, {"__TIMESTAMP__", "%Y"}}) {
    const std::string before = now(format);
    const std::string built = stamp(macro);
    EXPECT_TRUE(built.ends_with(before) || built.ends_with(now(format))) << built;
  }
  const std::string first = stamp("JOIN(__TI, ME__)");
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  EXPECT_NE(stamp("JOIN(__TI, ME__)"), first);
}

} // namespace
} // namespace clast::test
