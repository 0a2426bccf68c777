#pragma once

#include <future>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/cleanup.h"
#include "riffle/format/context.h"
#include "riffle/spark.h"

namespace riffle::spark {

// A new folder, which goes with all that it holds when this object does.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  Cleanup cleanup_;
};

// The command that submits an application, but for its script. Throws if there is no Spark, or if a
// setting is malformed.
std::vector<std::string> submit_command(const Cluster& cluster);

// One Spark application, which runs stages of tasks until it is destroyed. It ships this program
// with the libraries that are loaded when a stage starts.
class Session {
 public:
  Session(const Cluster& cluster, Context& context);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Returns the result of each task.
  std::vector<std::string> run(std::string_view phase, std::string_view recipe,
                               std::span<const std::string> tasks);

 private:
  [[nodiscard]] std::string path(std::string_view name) const;
  [[nodiscard]] std::unique_ptr<File> create(std::string_view name) const;
  void link_libraries() const;
  void await_reply();

  Context& context_;
  Env& env_ = Env::system();  // Spark sees no other
  ScratchFolder folder_;
  std::future<std::string> last_words_;
};

}  // namespace riffle::spark
