#include "formats/xls/format.h"

#include <algorithm>
#include <array>

#include "formats/foreign.h"
#include "formats/sheets/packed_workbook.h"
#include "formats/sheets/workbook_format.h"
#include "formats/xls/names.h"
#include "formats/xls/sheet.h"

namespace riffle::xls {
namespace {

// The oldest files, and those of many simple programs, are records with nothing around them.
bool starts_records(std::string_view start) {
  constexpr std::array<uint16_t, 5> kSizes = {4, 6, 8, 16, 20};
  if (start.size() < 4) return false;
  ByteReader header(start);
  return is_begin(static_cast<RecordType>(header.next<uint16_t>())) &&
         std::ranges::count(kSizes, header.next<uint16_t>()) > 0;
}

StreamLayout find_records(File& file, const Input& input) {
  std::string start(CompoundFile::kMagic.size(), '\0');
  file.read_at(0, start);
  if (start != CompoundFile::kMagic) {
    StreamLayout whole;
    whole.append(0, file.status().size);
    return whole;
  }
  const CompoundFile compound(file);
  // A file that is saved for two versions has both.
  for (const std::string_view name : {"workbook", "book"}) {
    if (std::optional<StreamLayout> layout = compound.find(name)) return *std::move(layout);
  }
  if (compound.find("encryptedpackage")) sheets::fail_encrypted(input);
  if (compound.find("worddocument")) refuse_foreign(input.name(), *foreign_kind_named(".doc"));
  throw Damage("it is a compound file with no workbook in it");
}

class ContinuedStrings final : public sheets::StringSource {
 public:
  ContinuedStrings(RecordReader records, TextReader text)
      : records_(std::move(records)), text_(std::move(text)) {
    records_.next();
    records_.data.take(8);  // their counts, which are not always right
  }

  bool read_more(sheets::SharedStrings& strings) override {
    constexpr size_t kAtOnce = 1024;
    for (size_t i = 0; i < kAtOnce; ++i) {
      while (records_.data.left() < sizeof(uint16_t)) {
        if (!records_.go_on()) return false;
      }
      strings.add(text_.read<uint16_t>(records_));
    }
    return true;
  }

 private:
  RecordReader records_;
  TextReader text_;
};

class Workbook final : public sheets::PackedWorkbook {
 public:
  Workbook(Input& input, const InputOptions& options, Context& context)
      : PackedWorkbook(input, options, context), layout_(find_records(*file(), input)) {
    sheets::FormatTable table;
    RecordReader records = records_at(0);
    globals_ = read_globals(records, options.encoding, table);
    if (globals_.is_encrypted) sheets::fail_encrypted(input);
    formats = table.cell_formats(context.styles());
    epoch = globals_.epoch;
    for (const Globals::Sheet& sheet : globals_.sheets) {
      has_charts |= !sheet.is_worksheet;
      if (!sheet.is_worksheet) continue;
      sheets.push_back(sheet.description);
      offsets_.push_back(sheet.offset);
    }
  }

  std::vector<sheets::NamedRange> named_ranges() override {
    std::vector<sheets::NamedRange> found;
    if (globals_.version < 5) return found;
    for (size_t sheet = 0; sheet < offsets_.size(); ++sheet) {
      RecordReader records = records_at(offsets_[sheet]);
      read_tables(records, globals_, sheet, found);
    }
    RecordReader records = records_at(0);
    read_names(records, globals_, found);
    return found;
  }

 private:
  RecordReader records_at(uint64_t offset) { return {file(), layout_, offset}; }

  void pack(size_t sheet) override {
    context.advance(0);
    sheets::PackedSheet packed{.spill = spill()};
    RecordReader records = records_at(offsets_[sheet]);
    CellSorter cells(context, memory_share() / 2);
    read_sheet(records, globals_, cells, packed);
    packed_[sheet] = std::make_shared<sheets::PackedSheet>(std::move(packed));
  }

  std::unique_ptr<sheets::StringSource> open_strings() override {
    if (!globals_.shared_strings) return nullptr;
    return std::make_unique<ContinuedStrings>(records_at(*globals_.shared_strings),
                                              globals_.text_reader());
  }

  StreamLayout layout_;
  Globals globals_;
  std::vector<uint64_t> offsets_;  // of the worksheets
};

class XlsFormat final : public sheets::WorkbookFormat {
 public:
  XlsFormat() : WorkbookFormat({".xls"}, "a compound file", false) {}

  [[nodiscard]] bool heeds(std::string_view option) const override {
    return option == "--encoding" || WorkbookFormat::heeds(option);
  }

  [[nodiscard]] bool recognises(Input& input, std::string_view start) const override {
    if (!start.starts_with(CompoundFile::kMagic)) return starts_records(start);
    try {
      find_records(*input.open_file(), input);  // an encrypted .xlsx starts in the same way
    } catch (const Damage& damage) {
      sheets::fail_damaged(input, nullptr, damage);
    }
    return true;
  }

 private:
  std::shared_ptr<sheets::Workbook> open(Input& input, const InputOptions& options,
                                         Context& context) const override {
    return std::make_shared<Workbook>(input, options, context);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<XlsFormat>(); }

}  // namespace riffle::xls
