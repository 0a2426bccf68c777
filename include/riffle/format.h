#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "riffle/format/batch.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"
#include "riffle/records.h"
#include "riffle/schema.h"

// A file format, as the jobs see it:
//
//   Format::inspect -> Source -> Reader -> Batch -> Encoder -> Records -> Writer -> Sink
//
// Sorting, merging and splitting move encoded records, so they need to know nothing of a format.

namespace riffle {

class Format;

// One pass over a source.
class Reader {
 public:
  virtual ~Reader() = default;

  // Gives a freshly reset batch the next stretch of input, or returns false at the end. Calls come
  // in order, one at a time, so all that can wait should wait for decode().
  virtual bool next(Batch& batch) = 0;

  // Turns that stretch into rows and faults. Called on many threads at once.
  virtual void decode(Batch& batch, Turn& turn) = 0;
};

// A place inside the nested values of a column.
struct FieldPath {
  size_t column = 0;
  std::vector<std::string> keys;  // one for each object on the way down
};

// Tells a reader which stretches it may pass over, as the job's filter would drop all their rows
// and find no fault. It counts such rows as `filtered`. Each function is thread-safe, and uses up a
// batch that has the source's columns.
struct Screen {
  std::vector<bool> fields;  // for each of the source's columns, whether the filter looks at it
  std::function<bool(Batch&)> drops_all;
  // The same for any rows whose values lie between those of this batch's two, or are null or NaN.
  // The first has a lower bound of each column and the second an upper one; a null is no bound.
  std::function<bool(Batch&)> drops_all_between;
};

struct ReadRequest {
  Pass pass = Pass::last;
  size_t block_size = 0;  // about how many bytes to put in a batch
  bool strict = false;    // a row that is short of fields is a fault
  // For each of the source's columns, whether the job uses it. Others may be left null.
  std::vector<bool> used;
  // Only for a source that follows paths. Each row has these fields after all the source's own.
  std::vector<FieldPath> paths;
  std::optional<Screen> screen;  // which a reader is free to ignore
};

// One table of one input, with all that its head could tell. It holds no descriptor and little
// memory, as a job may have thousands. Its input and context outlive it, and it outlives its
// readers.
class Source {
 public:
  Source(const Format& format, Input& input) : format(format), input(input) {}
  virtual ~Source() = default;

  [[nodiscard]] virtual std::unique_ptr<Reader> open(const ReadRequest& request) const = 0;

  // Whether its readers find values inside nested ones as they go. Otherwise the job does that.
  [[nodiscard]] virtual bool follows_paths() const { return false; }

  // A place for a message, such as "orders.csv, line 17, column Amount". `column` may be empty.
  [[nodiscard]] virtual std::string locate(uint64_t line, std::string_view column) const;

  // The same for one of Batch::Storage::file_lines.
  [[nodiscard]] virtual std::string locate_in_file(uint64_t line, std::string_view column) const {
    return locate(line, column);
  }

  // A record's raw text as a file of rejects holds it.
  [[nodiscard]] virtual std::string show_record(std::string_view raw) const;

  // One for each column, if columns have fixed places.
  [[nodiscard]] virtual std::vector<Placement> placements() const { return {}; }

  // Whether the row stands above the records proper, as a log's banner does. It sorts first.
  [[nodiscard]] virtual bool is_preamble(const Batch& /*batch*/, size_t /*row*/) const {
    return false;
  }

  // Called only if the input is to be replaced: marks the losses that reading does not come upon.
  virtual void find_losses() const {}

  const Format& format;
  Input& input;
  std::string sheet;
  std::vector<std::string> other_sheets;  // those with data that the job does not read
  Schema schema;                          // empty if the input is
  Dialect dialect;
  uint64_t skip = 0;       // lines above the header
  uint64_t trailer = 0;    // lines that --skip-last cuts off before any reader sees them
  bool has_header = true;  // false if it may have had one, and was found to start with a record
  // Its records are bytes, not lines of text: none is added to them or dropped, and they keep their
  // encoding when they keep their layout.
  bool has_binary_records = false;
  // Set if only records could name its columns, and all are bad: the first one's fault. Where bad
  // records are allowed, the source takes the columns of another.
  std::optional<Fault> nameless_fault;
};

// Makes one file of encoded records.
class Writer {
 public:
  virtual ~Writer() = default;

  // Called by many threads, at most once in each turn; records land in the order of the turns.
  virtual void write(RecordSpan records, Turn& turn) = 0;

  // Writes all records of a source that its encoder said it copies_columns_of(), and returns their
  // number. Called between writes.
  virtual uint64_t copy_columns(const Source& /*source*/, std::span<const size_t> /*fields*/) {
    return 0;
  }

  // For formats with sheets: puts the records that follow on a new sheet. Called between writes.
  virtual void begin_sheet(const std::string& /*name*/) {}

  // Completes the file and finishes the sink.
  virtual void finish() = 0;
};

// Turns rows into self-contained byte strings that can be reordered and cut apart. Thread-safe.
class Encoder {
 public:
  virtual ~Encoder() = default;

  // Puts exactly one record for each row in the empty `out`, which may borrow from the batch. A row
  // that cannot be written is passed to Batch::reject(), and its record may hold anything.
  virtual void encode(Batch& batch, Records& out) const = 0;

  // What a text file has before its records.
  [[nodiscard]] virtual std::string header() const { return {}; }

  // What it has after them, if its format is not extensible.
  [[nodiscard]] virtual std::string footer() const { return {}; }
  // What every record starts with, and the first one of a file goes without.
  [[nodiscard]] virtual std::string separator() const { return {}; }

  // The bytes that every record has besides its values, where those can be many.
  [[nodiscard]] virtual size_t overhead() const { return 0; }

  // Whether it looks only at the raw text of this source's rows, while their batch is unshaped.
  [[nodiscard]] virtual bool copies_records_of(const Source& /*source*/) const { return false; }

  // Whether it writes in --out-encoding itself. Otherwise its records are converted from UTF-8.
  [[nodiscard]] virtual bool applies_encoding() const { return false; }

  // Whether its writer can copy these columns of the source, as the output's, without decoding.
  [[nodiscard]] virtual bool copies_columns_of(const Source& /*source*/,
                                               std::span<const size_t> /*fields*/) const {
    return false;
  }

  // False promises that encode() rejects no row, so a row that will not be written need not meet
  // it.
  [[nodiscard]] virtual bool may_reject() const { return true; }

  // Whether encode() may be given a batch that has vectors.
  [[nodiscard]] virtual bool takes_vectors() const { return false; }

  // The options under which its format reads back exactly what this encoder wrote.
  [[nodiscard]] virtual InputOptions read_back() const { return {}; }

  // By default, writes the header, the records and the footer. The encoder and the sink outlive the
  // writer.
  [[nodiscard]] virtual std::unique_ptr<Writer> open(Sink& sink) const;
};

struct WriteRequest {
  // Whether the inputs have no header, so that their columns are only numbered.
  [[nodiscard]] bool is_headless() const {
    return input.no_header || (first != nullptr && !first->has_header);
  }

  const OutputOptions& options;  // these two outlive the encoder
  const InputOptions& input;     // those under which the records were read
  Schema schema;
  std::string extension;          // lower case, with its dot; empty for standard output
  const Source* first = nullptr;  // the job's first input, unless all are empty
  const Source* like = nullptr;   // a source of this format whose dialect is to be kept
  bool appending = false;         // the records follow those of `like`, in its file
  // For a split: its last input. Only that one's last record may be left without a line end.
  const Source* last = nullptr;
  bool has_highlights = false;  // some cells may have one
  // For each column, the one of `first` that it is or has replaced, whatever its name is now.
  std::vector<std::optional<size_t>> origins;
};

// Stateless and thread-safe.
class Format {
 public:
  struct Traits {
    std::string name;                     // for --from and --to
    std::vector<std::string> extensions;  // lower case, with the dot; the first is the usual one

    // What its files are like.
    bool text = true;           // their bytes are characters, in some encoding
    bool delimited = false;     // their fields are set apart and quoted as a Dialect says
    bool named = true;          // they name their columns; otherwise options do
    bool stores_types = false;  // they hold types or formats, which added records must follow
    bool kinds = false;         // cells have kinds, so between two such no type is needed
    bool sheets = false;        // one can hold several tables
    bool sparse = false;        // a record need not have every column
    bool verbatim = false;      // records are free text, in which every byte is data
    bool bytes = false;         // they can hold binary values as they are
    bool script = false;        // they are statements for a database, which are only written

    // How it is read.
    bool streamed = true;  // from the first byte to the last, in little memory
    bool lenient = false;  // its bad records do not stop a job by default

    // How it is written.
    bool writable = true;      // otherwise it has no encoder
    bool extensible = true;    // records can be put at the end of a file, with no other change
    bool light_writer = true;  // a writer holds little memory, so that many can be open
    bool typed = false;        // its encoder needs the type of every column
    bool nests = false;        // and the fields of nested columns too
    bool codecs = false;       // it compresses its own data, as --compression says
  };

  explicit Format(Traits traits) : traits(std::move(traits)) {}
  virtual ~Format() = default;

  // Whether the options ask for this format whatever the file is called.
  [[nodiscard]] virtual bool claims(const InputOptions& /*options*/) const { return false; }
  [[nodiscard]] virtual bool claims(const OutputOptions& /*options*/) const { return false; }

  // Whether an option that only some formats have, such as "--delimiter", has an effect on this
  // one. If not, a user who gives it is told so.
  [[nodiscard]] virtual bool heeds(std::string_view /*option*/) const { return true; }

  // Whether an input that starts with these bytes is surely in this format. It may throw to say
  // that the input is of a kindred kind which cannot be read.
  [[nodiscard]] virtual bool recognises(Input& /*input*/, std::string_view /*start*/) const {
    return false;
  }

  // The extension that a file in this dialect usually has.
  [[nodiscard]] virtual std::string extension_for(const Dialect& /*dialect*/) const {
    return traits.extensions.empty() ? ".txt" : traits.extensions.front();
  }

  // Whether these columns are written in this format when only a file's name or the job's `first`
  // input suggests it.
  [[nodiscard]] virtual bool suits(const Schema& /*schema*/, const Source& /*first*/) const {
    return true;
  }

  // The type that the output's options give each column; empty if they give none. The encoder's
  // schema then tells how the numbers and dates among them are spelled.
  [[nodiscard]] virtual std::vector<Type> imposed_types(const WriteRequest& /*request*/,
                                                        Context& /*context*/) const {
    return {};
  }

  // For --append: adds what else is needed to read the existing file.
  virtual void describe_existing(const JobOptions& /*job*/, InputOptions& /*existing*/) const {}

  // Looks at an input and returns the tables to read from it, at least one.
  virtual std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& options,
                                                       Context& context) const = 0;

  virtual std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const = 0;

  // For a script: the statement that makes a table for these columns.
  [[nodiscard]] virtual std::string declaration(const WriteRequest& /*request*/,
                                                Context& /*context*/) const {
    return {};
  }

  const Traits traits;
};

// Makes a format known to every later job, ahead of the built-in ones. Thread-safe.
void register_format(std::unique_ptr<Format> format);

}  // namespace riffle
