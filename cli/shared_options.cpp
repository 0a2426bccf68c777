#include "shared_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "riffle/text.h"

namespace riffle::cli {
namespace {

// The library takes an empty option for none, but here it is more likely an unset shell variable.
std::string not_empty(const std::string& text) {
  if (text.empty()) throw Error("its value is empty.", Error::Kind::usage);
  return text;
}

LineEnd parse_line_end(const std::string& text) {
  if (text == "lf" || text == "LF") return LineEnd::lf;
  if (text == "crlf" || text == "CRLF") return LineEnd::crlf;
  throw Error("it must be lf or crlf.", Error::Kind::usage);
}

int parse_year(const std::string& text) {
  constexpr uint64_t kLastCentury = 9900;
  const uint64_t year = parse_count(text);
  if (text.size() == 4 && year <= kLastCentury) return static_cast<int>(year);
  throw Error("it must be a year of four digits, such as 1950.", Error::Kind::usage);
}

InputOptions::Widths parse_widths(const std::string& text) {
  using enum InputOptions::Widths;
  return parse_choice<InputOptions::Widths>(text, {{"chars", characters}, {"bytes", bytes}});
}

InputOptions::Floats parse_floats(const std::string& text) {
  using enum InputOptions::Floats;
  return parse_choice<InputOptions::Floats>(text, {{"ibm", ibm}, {"ieee", ieee}});
}

InputOptions::ByteOrder parse_byte_order(const std::string& text) {
  using enum InputOptions::ByteOrder;
  return parse_choice<InputOptions::ByteOrder>(text, {{"big", big}, {"little", little}});
}

OutputOptions::Signs parse_signs(const std::string& text) {
  using enum OutputOptions::Signs;
  return parse_choice<OutputOptions::Signs>(text, {{"ascii", ascii}, {"ebcdic", ebcdic}});
}

Dump parse_dump(const std::string& text) {
  return parse_choice<Dump>(
      text, {{"postgres", Dump::postgres}, {"mysql", Dump::mysql}, {"hive", Dump::hive}});
}

OutputOptions::IfExists parse_if_exists(const std::string& text) {
  using enum OutputOptions::IfExists;
  return parse_choice<OutputOptions::IfExists>(
      text, {{"fail", fail}, {"replace", replace}, {"append", append}});
}

std::string function_names() {
  std::vector<std::string_view> names;
  for (const FunctionHelp& function : expression_functions()) names.push_back(function.name());
  return fmt::format("the functions {}", fmt::join(names, ", "));
}

void add_encoding(const std::string& text, InputOptions& input) {
  if (text.find('=') != text.npos) return input.encodings.push_back(text);
  if (!input.encoding.empty()) {
    throw Error("only one can hold for all inputs. Give the others as PATTERN=NAME.",
                Error::Kind::usage);
  }
  input.encoding = text;
}

}  // namespace

char parse_decimal_mark(const std::string& text) {
  if (text == "." || text == "point") return '.';
  if (text == "," || text == "comma") return ',';
  throw Error("it must be . or ,", Error::Kind::usage);
}

std::string usages(const std::vector<FunctionHelp>& functions) {
  std::string text;
  for (const FunctionHelp& function : functions)
    text.append(text.empty() ? "" : ", ").append(function.usage);
  return text;
}

void add_key_option(Command& command, std::vector<std::string>& keys) {
  command.list("-k,--key", "KEYS", keys,
               "Columns to order by, each with any of :asc :desc :text :nocase :natural :number "
               ":date :date(FORMAT) :time :trim :empty-first");
  command.advise({"--by", "--column", "--columns"}, "Did you mean --key?");
  command.advise({"-r", "--reverse", "--desc", "--descending"},
                 "To order from high to low, write -k COL:desc.");
  command.advise({"-n", "-g", "-N", "--numeric", "--numeric-sort"},
                 "Numbers are ordered by value with no flag, or with -k COL:number.");
  command.advise({"-f", "--ignore-case"}, "To ignore case, write -k COL:nocase.");
}

void add_sort_options(Command& command, SortOptions& options) {
  add_key_option(command, options.keys);
  command.flag("-u,--unique", options.unique, "Keep only the first record of each key");
}

void add_quiet_option(Command& command, bool& quiet) {
  command.group("Messages");
  command.flag("-q,--quiet", quiet, "Print no notes, progress or counts");
}

void add_input_options(Command& command, InputOptions& input) {
  command.group("Inputs");
  command.list("inputs", "IN", input.paths, "Files, folders or quoted globs; - or none for stdin");
  command.options.back().input = &input;
  command.text("--files-from", "LIST", input.files_from,
               "Read the files named in LIST, one a line");
  // It has no -r, which sort's users would take for "reverse" and get no error.
  command.flag("--recursive", input.recursive, "Look in subfolders too");
  command.text("--from", "FORMAT", input.format,
               fmt::format("The inputs' format, whatever their extension: {}",
                           fmt::join(format_names(FormatUse::reading), ", ")));
  command.parsed("--max-record", "SIZE", input.max_record, parse_size, "The longest record (64M)");

  command.group("Reading text");
  command.value(
      "--encoding", "[PATTERN=]NAME",
      [&input](const std::string& text) { add_encoding(text, input); },
      "The encoding of the inputs, or of those that match, if not UTF-8");
  command.option("--encoding").takes = Option::Takes::many_values;
  command.parsed("-d,--delimiter", "TEXT", input.delimiter, parse_delimiter,
                 "The delimiter, of any length; \\t and tab are understood");
  command.advise({"-t", "-F", "--sep", "--separator"}, "Did you mean --delimiter?");
  command.parsed("--quote", "CHAR", input.quote, parse_character, "The quote, or none");
  command.parsed("--escape", "CHAR", input.escape, parse_character,
                 "What stands before a quote in a quoted field");
  command.parsed("--dialect", "postgres|mysql|hive", input.dialect, parse_dump,
                 "Read that database's text dump: no quotes, backslash escapes, \\N for null");

  command.group("Finding the table");
  command.parsed("--skip", "N", input.skip, parse_count, "Skip N lines above the header");
  command.parsed("--skip-last", "N", input.skip_last, parse_count, "Skip N lines at the end");
  command.list("--comment", "PREFIX", input.comment, "Skip lines that start with PREFIX");
  command.flag("--no-header", input.no_header, "The first row is data; write no header either");
  command.text("--header-file", "FILE", input.header_file, "Take the column names from FILE");
  command.flag("--header", input.header, "The first row is the header, though it looks like data");
  command.parsed("--header-rows", "N", input.header_rows, parse_count, "The header has N rows");
  command.flag("--keep-footer", input.keep_footer, "Keep a total row and notes below the table");
  command.parsed("--range", "RANGE", input.range, not_empty,
                 "Where the table lies: A1:C101, or in text the lines, 1:101");
  command.parsed("--table", "NAME", input.table, not_empty,
                 "Read a workbook's table or named range");
  command.list("--fill-down", "COLS", input.fill_down, "Fill empty cells from the cell above");
  command.flag("--keep-empty-rows", input.keep_empty_rows, "Keep rows that have no values");

  command.group("Reading fixed width");
  command.text("--layout", "FILE", input.layout,
               "The columns: a name,length,type line each, or a COBOL copybook");
  command.parsed("--widths", "chars|bytes", input.widths, parse_widths, "What the lengths count");
  command.flag("--no-line-ends", input.no_line_ends, "Records lie back to back");
  command.flag("--pad-short-lines", input.pad_short_lines, "Accept lines that end early");
  command.flag("--keep-spaces", input.keep_spaces, "Do not trim the values");
  command.flag("--rdw", input.rdw, "Each record starts with IBM's record descriptor word");
  command.parsed("--floats", "ibm|ieee", input.floats, parse_floats,
                 "The form of COMP-1 and COMP-2 (ibm in EBCDIC, otherwise ieee)");
  command.parsed("--byte-order", "big|little", input.byte_order, parse_byte_order,
                 "That of COMP-1, COMP-2 and COMP-5 (big in EBCDIC, otherwise little)");

  command.group("Reading logs");
  command.parsed("--record-lines", "N", input.record_lines, parse_count,
                 "Every N lines are a record");
  command.text("--record-start", "REGEX", input.record_start,
               "A record starts at each matching line; named groups are columns");
  command.flag("--drop-blank-lines", input.drop_blank_lines, "Leave blank lines out of records");

  command.group("Reading workbooks");
  command.list("--sheet", "NAME|N", input.sheet, "A sheet to read, in place of the first visible");
  command.flag("--all-sheets", input.all_sheets, "Read every sheet, as one table");

  command.group("Reading nested values");
  command.parsed("--records", "PATH", input.records, not_empty,
                 "The array of a JSON document that holds the records, as in result.rows");
  command.list("--explode", "COL", input.explode, "Make a record of each element of a list");
  command.flag("--flatten", input.flatten, "Make a column of every field of every object");

  command.group("Reading values");
  command.text("--schema", "FILE", input.schema, "Check and type the records by this schema");
  command.list("--type", "COL:TYPE", input.types,
               "Declare some columns, as in 'Day:date(%m/%d/%y),Sku:string'");
  command.parsed("--first-year", "N", input.first_year, parse_year,
                 "Two-digit years lie in the century that starts with this year (1969)");
  command.parsed("--decimal-mark", "CHAR", input.decimal_mark, parse_decimal_mark,
                 "The decimal mark: . or ,");
  command.list("--null", "TEXT", input.nulls, "A further spelling of an empty value");
}

void add_shape_options(Command& command, ShapeOptions& options) {
  using Columns = ShapeOptions::Columns;
  const auto choose = [&options](Columns columns) {
    return [&options, columns] {
      if (options.columns != Columns::same) {
        throw Error("give either --union or --common.", Error::Kind::usage);
      }
      options.columns = columns;
    };
  };
  command.group("Columns and rows");
  command.list("--rename", "OLD=NEW", options.rename, "Rename a column in the inputs that have it");
  command.list("--select", "COLS", options.select, "Pick and order columns; OLD=NEW renames");
  command.list("--drop", "COLS", options.drop, "Leave columns out");
  command.list("--source-column", "NAME", options.source_columns,
               "Add each input's name; or NAME=path, NAME=file, NAME=sheet");
  command.list(
      "--set", "'NAME = EXPR'", options.set,
      "Compute a column, as in 'Total = round(Price * Units, 2)', with + - * / % || case and " +
          function_names());
  command.parsed("--where", "EXPR", options.where, not_empty,
                 "Keep the records that match, as in \"Amount > 10 and Area in ('E', 'N')\"");
  command.parsed("--limit", "N", options.limit, parse_count,
                 "Keep the first N records of the result");
  command.flag("--union", choose(Columns::all), "Keep all columns of inputs that differ");
  command.flag("--common", choose(Columns::common), "Keep the columns that every input has");
}

void add_table_name_option(Command& command, OutputOptions& options) {
  command.parsed("--table-name", "NAME", options.table_name, not_empty,
                 "The name of the database's table ({stem})");
}

void add_output_options(Command& command, OutputOptions& options) {
  command.group("Output");
  command.parsed("-o,--output", "FILE", options.path, not_empty,
                 "Where to write, in place of stdout; its extension gives the format");
  command.text("--to", "FORMAT", options.format,
               fmt::format("The output's format, whatever its extension: {}",
                           fmt::join(format_names(FormatUse::writing), ", ")));
  command.flag("--append", options.append, "Add to an existing table of the same columns");
  command.flag("--overwrite", options.overwrite, "Replace files that riffle would protect");
  command.text("--out-layout", "FILE", options.layout, "Write fixed width in this layout");
  command.parsed("--out-sheet", "NAME", options.sheet, not_empty, "The name of a workbook's sheet");
  command.text("--compression", "CODEC", options.compression, "Parquet's codec (snappy)");

  command.group("Writing for a database");
  add_table_name_option(command, options);
  command.parsed("--if-exists", "fail|replace|append", options.if_exists, parse_if_exists,
                 "What the script does if the table exists (fail)");

  command.group("Writing text");
  command.text("--out-encoding", "NAME", options.encoding, "The encoding, if not UTF-8");
  command.parsed("--out-delimiter", "TEXT", options.delimiter, parse_delimiter, "The delimiter");
  command.parsed("--line-end", "lf|crlf", options.line_end, parse_line_end, "The line end");
  command.text("--date-format", "PATTERN", options.date_format,
               "Spell dates like this, as in %Y-%m-%d");
  command.parsed("--out-decimal-mark", "CHAR", options.decimal_mark, parse_decimal_mark,
                 "Spell numbers with this decimal mark: . or ,");
  command.parsed("--out-signs", "ascii|ebcdic", options.signs, parse_signs,
                 "Write a zoned -1 in ASCII as q or as J");
  command.flag("--quote-all", options.quote_all, "Put every field in quotes");
  command.flag("--bom", options.bom, "Start with a byte order mark");
  command.flag("--no-out-header", options.no_header, "Write no header");
  command.flag("--escape-formulas", options.escape_formulas,
               "Put ' before text that a spreadsheet would run");
}

void add_run_options(Command& command, JobOptions& options) {
  command.group("Bad records and counts");
  command.text("--rejects", "FILE", options.rejects.path,
               "Set bad records aside in FILE and go on");
  command.parsed("--max-rejects", "N", options.rejects.limit, parse_count,
                 "Fail past N bad records");
  command.text("--report", "FILE", options.report_path, "Write the counts as JSON");
  add_resource_options(command, options.resources);
}

void add_resource_options(Command& command, Resources& resources) {
  command.group("Resources");
  command.parsed("--threads", "N", resources.threads, parse_count, "Threads to use (all cores)");
  command.parsed("--memory", "SIZE", resources.memory, parse_size,
                 "The most memory to use (half of what is allowed)");
  command.text("--tmp-dir", "DIR", resources.tmp_dir, "Where to spill ($TMPDIR)");
  command.group("");
  command.parsed("--block-size", "SIZE", resources.block_size, parse_size,
                 "For tests: how much a thread reads at a time");
}

}  // namespace riffle::cli
