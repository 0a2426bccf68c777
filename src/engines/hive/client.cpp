#include "engines/hive/client.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>
#include <sstream>

#include "engines/hive/names.h"
#include "io/path.h"
#include "io/transaction.h"
#include "util/fail.h"
#include "util/regex.h"
#include "util/strings.h"

namespace riffle::hive_sql {
namespace {

// The first group of the pattern's first match.
std::optional<std::string_view> captured(const std::string& pattern, std::string_view text) {
  const Regex regex(pattern);
  Regex::Matcher matcher(regex);
  return matcher.search(text) ? matcher.group(1) : std::nullopt;
}

// The passwords of a login: a URL may hold several, such as that of a trust store.
std::vector<std::string> secrets_of(const Login& login) {
  std::vector<std::string> secrets;
  if (!login.password.empty()) secrets.push_back(login.password);
  std::string_view rest = login.url;
  while (const auto secret = captured("(?i)(?:password|pwd|token|jwt)=([^;?#]+)", rest)) {
    secrets.emplace_back(*secret);
    rest.remove_prefix(static_cast<size_t>(secret->end() - rest.begin()));
  }
  return secrets;
}

std::span<const std::string> last_of(std::span<const std::string> lines) {
  constexpr size_t kMostLines = 5;
  return lines.last(std::min(lines.size(), kMostLines));
}

// The last things that a program said, without Java's logs and stack traces.
std::string last_words(const Exit& exit, std::span<const std::string> secrets) {
  constexpr std::string_view kCause = "Caused by: ";
  constexpr size_t kLongestLine = 800;
  const Regex noise(
      R"(^\s*$|^\s+(at |\.\.\. |Suppressed: )|^[\d/:., -]*(INFO|WARN)|^SLF4J|^Setting default log|^To adjust log)"
      R"(|^Using Spark's|^Spark master:|^Time taken|^NULL\b)");
  Regex::Matcher matcher(noise);
  std::vector<std::string> lines;
  for (std::string text : {exit.errors, exit.output}) {
    for (const std::string& secret : secrets) {
      for (size_t at = 0; (at = text.find(secret, at)) != text.npos; at += 3) {
        text.replace(at, secret.size(), "***");
      }
    }
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
      std::string_view words = truncated(trim(line), kLongestLine);
      if (words.starts_with(kCause)) words.remove_prefix(kCause.size());
      const auto has_words = [&](const std::string& said) { return said.find(words) != said.npos; };
      if (matcher.search(line) || std::ranges::any_of(last_of(lines), has_words)) continue;
      lines.emplace_back(words);
    }
    if (!lines.empty()) break;
  }
  return fmt::format("exit status {}: {}", exit.status, fmt::join(last_of(lines), " "));
}

// A line of a Java properties file, which is read as ISO 8859-1.
std::string property(std::string_view key, const std::string& value) {
  std::string line = fmt::format("{}=", key);
  for (const char16_t unit :
       std::filesystem::path(std::u8string(value.begin(), value.end())).u16string()) {
    const bool is_plain = unit > ' ' && unit <= '~' && unit != '\\';
    line +=
        is_plain ? std::string(1, static_cast<char>(unit)) : fmt::format("\\u{:04x}", int{unit});
  }
  return line + '\n';
}

class Client {
 public:
  Client(const Login& login, const std::string& script, Context& context)
      : login_(login), secrets_(secrets_of(login)), context_(context), scratch_(context) {
    const bool has_url = !login.url.empty();
    std::optional<std::string> program = find_program(has_url ? "beeline" : "hive");
    if (!program && !has_url) program = find_program("spark-sql");
    if (!program) {
      fail("{} on the PATH. Install Apache Hive's client or Spark. {} is ready to run with {} -f.",
           has_url ? "there is no beeline" : "neither hive nor spark-sql is", script,
           has_url ? "beeline" : "hive");
    }
    program_ = std::move(*program);
  }

  // `path` is a file that holds `script`, if there is one.
  Exit run(const std::string& script, std::string path = "") {
    std::vector<std::string> arguments = {program_};
    if (!secrets_.empty()) {
      // Anyone can see a process's arguments. beeline's own -w fails on a space, and its
      // --property-file hides a failed login.
      const std::string properties =
          stage(".properties", property("driver", "org.apache.hive.jdbc.HiveDriver") +
                                   property("url", login_.url) + property("user", login_.user) +
                                   property("password", login_.password));
      if (properties.find_first_of(" \t\r\n;") != properties.npos) {
        fail("beeline cannot read a login from {}. Give a --tmp-dir with no space or semicolon.",
             shown(context_.budget().tmp_dir));
      }
      path = stage(".hql", fmt::format("!properties {}\n{}", properties, script));
    } else if (!login_.url.empty()) {
      arguments.insert(arguments.end(), {"-u", login_.url});
      if (!login_.user.empty()) arguments.insert(arguments.end(), {"-n", login_.user});
    }
    if (!login_.url.empty()) arguments.emplace_back("--silent=true");
    if (path.empty()) path = stage(".hql", script);
    arguments.insert(arguments.end(), {"-f", std::filesystem::absolute(path)});
    return run_program(arguments, context_);
  }

  [[nodiscard]] std::string describe(const Exit& exit) const {
    return fmt::format("{} ended with {}", file_name(program_), last_words(exit, secrets_));
  }

 private:
  // A file for the owner's eyes only, which goes with the client.
  std::string stage(const std::string& suffix, std::string_view text) {
    std::string path;
    const std::unique_ptr<Sink> sink =
        scratch_.create_scratch(join_path(context_.budget().tmp_dir, "login"), suffix, path);
    Turn alone;
    sink->write(text, alone);
    sink->finish();
    return path;
  }

  const Login& login_;
  std::vector<std::string> secrets_;
  Context& context_;
  Transaction scratch_;
  std::string program_;
};

bool failed_to_log_in(std::string_view words) {
  return captured("(Could not open client transport|No current connection)", words).has_value();
}

std::string_view remedy(const std::string& words, const Table& table, const Login& login) {
  if (failed_to_log_in(words) && !std::ranges::all_of(login.user + login.password, is_ascii)) {
    return " HiveServer2 garbles a user or a password that is not ASCII.";
  }
  if (failed_to_log_in(words) && login.url.empty()) {
    return " Since Hive 4, hive is beeline, and needs a server. Name it with --url.";
  }
  if (table.mode == Table::Mode::refuse && captured("(?i)(already.?exists)", words)) {
    return " To replace a table, add --overwrite, or --append to add to it.";
  }
  if (captured(R"((count\(\S+ < 1))", words)) {
    return " A value does not fit its column's type in the table. Correct it, or widen the column "
           "with ALTER TABLE.";
  }
  if (table.keeps_old_rows() &&
      captured("(?i)(partition column|not partitioned|non-partition)", words)) {
    return " The table is not partitioned as --partition-by says. To replace it whole, drop it "
           "first.";
  }
  if (captured(R"((hour\())", words)) {
    return " The server's time zone skips one of the times. Make the column a string in a schema "
           "file, or load into a server that runs in UTC.";
  }
  return "";
}

}  // namespace

void validate_url(const std::string& url) {
  if (url.empty() || url.starts_with("jdbc:")) return;
  fail_usage("--url must be a JDBC URL, such as jdbc:hive2://localhost:10000/default.");
}

bool is_remote(const std::string& url) {
  std::array<char, HOST_NAME_MAX + 1> own{};
  gethostname(own.data(), own.size() - 1);
  const std::string host = lower_case(captured(R"(://(\[[^]]*\]|[^:/;?#]*))", url).value_or(""));
  const std::string own_name = lower_case(own.data());
  return !(host.empty() || host == own_name || host.starts_with(own_name + '.') ||
           captured(R"(^(localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$)", host));
}

void upload(const Data& data, const Table& table, bool is_required, Context& context) {
  const std::optional<std::string> hdfs = find_program("hdfs");
  if (!hdfs) {
    const std::string message = fmt::format(
        "there is no hdfs on the PATH. Install Hadoop's client, or copy {} into {} yourself before "
        "the statements run.",
        data.path, table.folder);
    if (is_required) throw Error(message);
    context.note(message);
    return;
  }
  context.begin_phase("uploading", 0);
  const std::string target = join_path(table.folder, file_name(data.path));
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{*hdfs, "dfs", "-mkdir", "-p", table.folder},
        {*hdfs, "dfs", "-put", data.path, target}}) {
    const Exit exit = run_program(command, context);
    if (exit.status == 0) continue;
    fail_at({data.path}, "cannot upload {} to {}. hdfs ended with {}", data.path, table.folder,
            last_words(exit, {}));
  }
}

void create_table(const std::string& path, const Data& data, const Table& table, const Login& login,
                  Context& context) {
  Client client(login, path, context);
  context.begin_phase("loading", 0);
  const Exit exit = client.run(load_script(data, table), path);
  // Without a connection, beeline may pass over every statement and still succeed.
  if (exit.status == 0 && !failed_to_log_in(exit.errors)) return;
  // A second failed login could lock the account.
  if (!failed_to_log_in(exit.errors)) client.run(undo_script(data, table));
  const std::string words = client.describe(exit);
  fail_at({path}, "{} did not load {}.{} {}", path, table.full_name(), remedy(words, table, login),
          words);
}

}  // namespace riffle::hive_sql
