#include "engines/spark/session.h"

#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <ranges>

#include "driver_script.h"
#include "engines/spark/frames.h"
#include "io/path.h"
#include "io/process.h"
#include "io/transaction.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle::spark {
namespace {

namespace fs = std::filesystem;

// As in driver.py.
enum ReplyTag : uint8_t { kResult, kFailure };

std::string find_submit() {
  if (const std::optional<std::string> program = find_program("spark-submit")) return *program;
  if (const char* home = std::getenv("SPARK_HOME"); home != nullptr && *home != 0) {
    std::string program = join_path(home, "bin/spark-submit");
    if (Env::system().status(program)) return program;
  }
  fail(
      "--spark needs spark-submit, on the PATH or in $SPARK_HOME/bin. Install Spark and Java, as "
      "with: conda install -c conda-forge pyspark openjdk");
}

// The C library belongs to its machine's loader, so executors use their own.
bool is_system_library(std::string_view name) {
  constexpr std::array<std::string_view, 9> kStarts = {
      "ld-",           "libc.so",  "libm.so",      "libmvec.so", "libdl.so",
      "libpthread.so", "librt.so", "libresolv.so", "libutil.so"};
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return name.starts_with(start); });
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* info, size_t, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
        return 0;
      },
      &paths);
  std::erase_if(paths, [](const std::string& path) {
    return folder_of(path).empty() || is_system_library(file_name(path));
  });
  return paths;
}

// The last line that names an error, or else the last of all, without any stack trace.
std::string last_words(const Exit& exit) {
  const std::string text = exit.errors + exit.output;
  std::string_view error;
  std::string_view last;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (line.empty() || is_blank(line.front())) continue;
    last = line;
    if (line.find("Exception") != line.npos || line.find("Error") != line.npos) error = line;
  }
  return fmt::format("Spark stopped with status {}: {}", exit.status, error.empty() ? last : error);
}

}  // namespace

ScratchFolder::ScratchFolder(const std::string& path)
    : path_(fs::absolute(path)), cleanup_([this] {
        // Moved first, so that a task which is still running can add nothing.
        std::error_code error;
        const std::string moved = path_ + "-old";
        fs::rename(path_, moved, error);
        fs::remove_all(error ? path_ : moved, error);
      }) {
  const auto lock = Cleanup::hold();
  Env::system().make_directory(path_);
}

std::vector<std::string> submit_command(const Cluster& cluster) {
  if (cluster.master.empty()) fail_usage("--spark needs a master, such as yarn or 'local[4]'.");
  for (const std::string& setting : cluster.conf) {
    if (setting.find('=') == setting.npos) {
      fail_usage("--spark-conf takes KEY=VALUE, not {}.", shown(setting));
    }
    if (setting == "spark.submit.deployMode=cluster") {
      fail_usage("Spark's driver must run beside riffle. Leave out {}.", setting);
    }
  }
  // The driver's JVM only hands out tasks, and optimising its code would take longer than that.
  constexpr const char* kQuickStart =
      R"(export SPARK_SUBMIT_OPTS="-XX:TieredStopAtLevel=1 $SPARK_SUBMIT_OPTS"; exec "$0" "$@")";
  std::vector<std::string> command = {"/bin/sh", "-c", kQuickStart, find_submit()};
  command.insert(command.end(), {"--master", cluster.master, "--deploy-mode", "client", "--conf",
                                 "spark.app.name=riffle"});
  for (const std::string& setting : cluster.conf)
    command.insert(command.end(), {"--conf", setting});
  return command;
}

Session::Session(const Cluster& cluster, Context& context)
    : context_(context),
      folder_(
          join_path(context.budget().tmp_dir, fmt::format(".riffle-{:016x}", random_number()))) {
  fs::permissions(folder_.path(), fs::perms::owner_all);
  fs::create_directory(path("program"));
  fs::create_symlink(fs::read_symlink("/proc/self/exe"), path("program/riffle"));
  create("driver.py")->write(kDriverScript);
  create("progress")->close();
  const std::unique_ptr<File> launch = create("launch");
  for (const std::string& argument : cluster.task_arguments) write_frame(*launch, 0, argument);
  write_frame(*launch, 0, fs::current_path().native());
  write_frame(*launch, 0, std::to_string(getpid()));
  launch->close();

  std::vector<std::string> command = submit_command(cluster);
  command.insert(command.end(), {path("driver.py"), folder_.path()});
  last_words_ = std::async(std::launch::async, [command, &context] {
    return last_words(run_program(command, context));
  });
}

// An empty request ends the application, and so does the loss of its folder.
Session::~Session() {
  try {
    create("request")->close();
  } catch (const std::exception&) {
    std::error_code ignored;
    fs::remove_all(folder_.path(), ignored);
  }
}

std::string Session::path(std::string_view name) const { return join_path(folder_.path(), name); }

std::unique_ptr<File> Session::create(std::string_view name) const {
  return env_.open(path(name), Env::Open::create, path(name));
}

void Session::link_libraries() const {
  for (const std::string& library : loaded_libraries()) {
    const fs::path link = fs::path(path("program")) / file_name(library);
    if (!fs::is_symlink(link)) fs::create_symlink(fs::absolute(library), link);
  }
}

std::vector<std::string> Session::run(std::string_view phase, std::string_view recipe,
                                      std::span<const std::string> tasks) {
  link_libraries();
  const std::unique_ptr<File> request = create("draft request");
  write_frame(*request, 0, recipe);
  for (const std::string& task : tasks) write_frame(*request, 0, task);
  request->close();
  fs::resize_file(path("progress"), 0);
  env_.rename(path("draft request"), path("request"));
  context_.begin_phase(phase, tasks.size());
  await_reply();

  const std::unique_ptr<File> reply = env_.open(path("reply"), Env::Open::read, path("reply"));
  env_.remove(path("reply"));
  std::vector<std::string> results;
  Bytes bytes;
  while (const std::optional<uint64_t> tag = read_frame(*reply, bytes)) {
    if (tag == kFailure) throw Error(std::string(bytes.view()));
    results.emplace_back(bytes.view());
  }
  if (results.size() != tasks.size()) {
    fail("Spark did not give one result for each task.");
  }
  return results;
}

void Session::await_reply() {
  constexpr std::chrono::milliseconds kTick(20);
  for (uint64_t done = 0; !env_.status(path("reply"));) {
    if (last_words_.wait_for(kTick) == std::future_status::ready) throw Error(last_words_.get());
    const uint64_t now = std::max(done, env_.status(path("progress")).value_or(FileStatus()).size);
    context_.advance(now - done);
    done = now;
  }
}

}  // namespace riffle::spark
