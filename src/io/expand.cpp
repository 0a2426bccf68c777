#include "io/expand.h"

#include <fnmatch.h>

#include <algorithm>
#include <sstream>

#include "io/input.h"
#include "io/partition.h"
#include "io/path.h"
#include "io/zip/listing.h"
#include "util/fail.h"
#include "util/parallel.h"
#include "util/strings.h"

namespace riffle {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != text.npos; }

bool is_directory(const std::optional<FileStatus>& status) {
  return status && status->type == FileStatus::Type::directory;
}

// Adds the files under `folder` that match the rest of a pattern.
void match(const std::string& folder, std::string_view pattern, Env& env,
           std::vector<std::string>& found) {
  const size_t slash = pattern.find('/');
  const bool is_last = slash == pattern.npos;
  const std::string part(pattern.substr(0, slash));
  const std::string_view rest = is_last ? "*" : pattern.substr(slash + 1);
  const auto descend = [&](const std::string& path) {
    const std::optional<FileStatus> status = env.status(path);
    if (!is_last && is_directory(status)) match(path, rest, env, found);
    if (is_last && status && !is_directory(status)) found.push_back(path);
  };
  if (!has_wildcard(part) && part.find('\\') == part.npos) {
    descend(folder.empty() && part.empty() ? "/" : join_path(folder, part));
    return;
  }
  if (part == "**") match(folder, rest, env, found);
  for (const std::string& name : env.list(folder.empty() ? "." : folder)) {
    if (is_hidden(name) && !is_hidden(part)) continue;
    const std::string path = join_path(folder, name);
    if (part == "**") {
      // Symlinks are not followed here, as they can form a loop.
      if (is_directory(env.link_status(path))) match(path, pattern, env, found);
    } else if (fnmatch(part.c_str(), name.c_str(), 0) == 0) {
      descend(path);
    }
  }
}

// Sorts the files of a folder into those that are read and those that are passed over.
struct FolderWalk {
  void visit(const std::string& folder, const FileStatus& status) {
    const auto is_same = [&](const FileStatus& above) { return above.is_same_file(status); };
    if (std::ranges::any_of(ancestors, is_same)) return;  // a symlink has led back
    ancestors.push_back(status);
    std::vector<std::string> names = env.list(folder);
    std::erase_if(names, is_hidden);
    const std::vector<std::optional<FileStatus>> statuses = statuses_of(folder, names);
    for (size_t i = 0; i < names.size(); ++i) {
      visit_entry(join_path(folder, names[i]), names[i], statuses[i]);
    }
    ancestors.pop_back();
  }

  // In a large folder this takes longest, so all threads share it.
  std::vector<std::optional<FileStatus>> statuses_of(const std::string& folder,
                                                     std::span<const std::string> names) {
    constexpr size_t kAtOnce = 256;
    std::vector<std::optional<FileStatus>> statuses(names.size());
    parallel_for(threads, names.size() / kAtOnce + 1, [&](size_t part, Turn&) {
      for (size_t i = part * kAtOnce; i < std::min(names.size(), (part + 1) * kAtOnce); ++i) {
        statuses[i] = env.link_status(join_path(folder, names[i]));
      }
    });
    return statuses;
  }

  void visit_entry(std::string path, std::string_view name, std::optional<FileStatus> status) {
    const bool is_link = status && status->type == FileStatus::Type::symlink;
    if (is_link) status = env.status(path);
    // A column may be called _id.
    if (is_directory(status) && is_partition(name)) return visit(path, *status);
    if (name.starts_with('_')) return;
    if (!is_directory(status))
      return (is_data_file(name) ? files : others).push_back(std::move(path));
    if (is_recursive && !is_link) return visit(path, *status);
    others.push_back(path + '/');
  }

  Env& env;
  const std::function<bool(std::string_view)>& is_data_file;
  bool is_recursive;
  size_t threads;
  std::vector<std::string> files;
  std::vector<std::string> others;
  std::vector<FileStatus> ancestors;
};

std::vector<std::string> listed_paths(const InputOptions& options, Context& context) {
  const std::string& list = options.files_from;
  std::vector<std::string> paths;
  std::istringstream lines(read_small_file(list, context, options.max_record));
  for (std::string line; std::getline(lines, line);) {
    const std::string_view path = without_line_end(line);
    if (!trim(path).empty()) paths.emplace_back(path);
  }
  if (paths.empty()) fail_at({list}, "{} lists no files. Put one path on each line.", list);
  return paths;
}

// The size of the first part of a path that ends with the name of a zip and is followed by a slash.
size_t zip_prefix_size(const std::string& path, size_t from) {
  for (size_t slash = from; (slash = path.find('/', slash + 1)) != path.npos;) {
    if (zip::has_zip_name(path.substr(0, slash))) return slash;
  }
  return path.npos;
}

struct Expander {
  void add(const std::string& path) {
    if (path.empty()) fail_usage("an input's name is empty.");
    if (stream_named(path, options) != nullptr) return expansion.inputs.push_back({.path = path});
    const std::optional<FileStatus> status =
        path == "-" ? std::nullopt : context.env().status(path);
    const size_t before = expansion.inputs.size();
    const auto has_added = [&] { return expansion.inputs.size() > before; };
    if (is_directory(status)) {
      add_folder(path, *status);
      if (has_added()) return;
      fail_at({path}, "the folder {} holds no data files. Name the files with a glob{}.", path,
              options.recursive ? "" : ", or add --recursive to look in subfolders");
    }
    if (status || path == "-" || is_url(path)) return add_file({.path = path});
    for (size_t size = 0; (size = zip_prefix_size(path, size)) != path.npos;) {
      add_from_zips(path.substr(0, size), path.substr(size + 1));
    }
    if (has_wildcard(path)) {
      for (std::string& file : glob(path, context.env())) add_file({std::move(file), true});
      if (!has_added()) fail_at({path}, "no file matches {}.", path);
    }
    if (!has_added()) expansion.inputs.push_back({.path = path});
  }

  void add_folder(const std::string& path, const FileStatus& status) {
    FolderWalk walk{context.env(), is_data_file, options.recursive, context.budget().threads};
    walk.visit(path, status);
    std::ranges::sort(walk.files, natural_less);
    std::ranges::sort(walk.others, natural_less);
    for (std::string& file : walk.files) add_file({std::move(file), true, path.size()});
    std::ranges::move(walk.others, std::back_inserter(expansion.passed_over));
  }

  void add_file(InputPath file) {
    const auto zip = zip::has_zip_name(file.path) ? zip::Archive::at(file.path, context) : nullptr;
    if (!zip) return expansion.inputs.push_back(std::move(file));
    if (file.folder_size == 0) file.folder_size = file.path.size();
    add_members(file,
                file.is_match ? list_folder(*zip, "", is_data_file) : list_all(*zip, is_data_file));
  }

  // `inside` is a member, a folder or a pattern.
  void add_from_zips(const std::string& zips, const std::string& inside) {
    const bool is_glob = has_wildcard(zips) && !context.env().status(zips);
    for (const std::string& path : is_glob ? glob(zips, context.env()) : std::vector{zips}) {
      const std::shared_ptr<const zip::Archive> zip = zip::Archive::at(path, context);
      if (!zip) continue;
      if (zip->members().contains(inside)) {
        add_members({path, is_glob}, {{inside}});
      } else if (const auto folder = list_folder(*zip, inside, is_data_file);
                 !folder.files.empty()) {
        add_members({path, true, path.size() + 1 + inside.size()}, folder);
      } else {
        add_members({path, true}, {list_matches(*zip, inside)});
      }
    }
  }

  void add_members(const InputPath& zip, const zip::Listing& listing) {
    for (const std::string& member : listing.files) {
      expansion.inputs.push_back(
          {join_path(zip.path, member), zip.is_match, zip.folder_size, zip.path.size()});
    }
    for (const std::string& member : listing.passed_over) {
      expansion.passed_over.push_back(join_path(zip.path, member));
    }
  }

  const InputOptions& options;
  const std::function<bool(std::string_view)>& is_data_file;
  Context& context;
  Expansion expansion;
};

}  // namespace

std::vector<std::string> glob(std::string_view pattern, Env& env) {
  std::vector<std::string> found;
  match("", pattern, env, found);
  std::ranges::sort(found, natural_less);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

const ArrowInput* stream_named(const std::string& path, const InputOptions& options) {
  const auto found = std::ranges::find(options.streams, path, &ArrowInput::name);
  return found != options.streams.end() ? &*found : nullptr;
}

Expansion expand_inputs(const InputOptions& options,
                        const std::function<bool(std::string_view)>& is_data_file,
                        Context& context) {
  std::vector<std::string> paths = options.paths;
  if (!options.files_from.empty()) {
    std::ranges::move(listed_paths(options, context), std::back_inserter(paths));
  }
  for (const ArrowInput& stream : options.streams) {
    if (stream_named(stream.name, options) != &stream) {
      fail_usage("two streams are named {}. Give each a name of its own.", shown(stream.name));
    }
    if (std::ranges::count(paths, stream.name) == 0) paths.push_back(stream.name);
  }
  if (paths.empty()) paths.emplace_back("-");
  if (std::ranges::count(paths, "-") > 1) fail_usage("stdin (-) can be read only once.");

  Expander expander{.options = options, .is_data_file = is_data_file, .context = context};
  for (const std::string& path : paths) expander.add(path);
  return std::move(expander.expansion);
}

}  // namespace riffle
