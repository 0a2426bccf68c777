// Runs the matrix's jobs through the public library, with the command line's spelling of options.

#include <riffle/compare.h>
#include <riffle/jobs.h>
#include <riffle/totals.h>

#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Arguments {
  std::vector<std::string> paths;
  std::map<std::string, std::string> options;

  Arguments(char** word, char** end) {
    for (; word < end; ++word) {
      const std::string name = *word;
      if (!name.starts_with("--")) {
        paths.push_back(name);
      } else {
        options[name.substr(2)] = name == "--flatten" ? "yes" : *++word;
      }
    }
  }

  [[nodiscard]] std::string text(const std::string& name) const {
    return options.contains(name) ? options.at(name) : "";
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& name) const {
    return options.contains(name) ? std::vector{options.at(name)} : std::vector<std::string>{};
  }
};

template <class Options>
Options shared(const Arguments& given) {
  Options options;
  options.input.paths = {given.paths.at(0)};
  options.input.layout = given.text("layout");
  options.input.encoding = given.text("encoding");
  options.input.flatten = given.options.contains("flatten");
  if (given.text("dialect") == "postgres") options.input.dialect = riffle::Dump::postgres;
  options.shape.rename = given.list("rename");
  options.shape.set = given.list("set");
  if (given.options.contains("limit")) options.shape.limit = std::stoull(given.text("limit"));
  options.output.path = given.text("output");
  options.output.format = given.text("to");
  options.output.table_name = given.text("table-name");
  if (given.options.contains("out-delimiter")) {
    options.output.delimiter = riffle::Delimiter(given.text("out-delimiter"));
  }
  return options;
}

riffle::Report run(const std::string& command, const Arguments& given) {
  if (command == "convert") return riffle::convert(shared<riffle::JobOptions>(given));
  if (command == "stats") return riffle::stats(shared<riffle::JobOptions>(given));
  if (command == "sort") {
    auto options = shared<riffle::SortOptions>(given);
    options.keys = given.list("key");
    return riffle::sort(options);
  }
  if (command == "join") {
    auto options = shared<riffle::JoinOptions>(given);
    options.right.paths = {given.paths.at(1)};
    options.on = given.list("on");
    if (given.text("how") == "left") options.how = riffle::JoinOptions::How::left;
    return riffle::join(options);
  }
  if (command == "diff") {
    auto options = shared<riffle::DiffOptions>(given);
    options.right.paths = {given.paths.at(1)};
    options.keys = given.list("key");
    return riffle::diff(options);
  }
  if (command == "dedupe") {
    auto options = shared<riffle::DedupeOptions>(given);
    options.by = given.list("by");
    options.prefer = given.list("prefer");
    return riffle::dedupe(options);
  }
  if (command == "group") {
    auto options = shared<riffle::GroupOptions>(given);
    options.by = given.list("by");
    options.agg = given.list("agg");
    return riffle::group(options);
  }
  throw std::invalid_argument("unknown command: " + command);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "Usage: call_library COMMAND IN... [--OPTION VALUE]...\n";
    return 2;
  }
  try {
    run(argv[1], Arguments(argv + 2, argv + argc));
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
