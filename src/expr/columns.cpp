#include "expr/columns.h"

#include "expr/conversions.h"
#include "sort/key_bytes.h"
#include "sort/vector_keys.h"
#include "table/column_chunk.h"

namespace riffle::expr {
namespace {

constexpr std::string_view kRemedy = "have --where test for it first";

// A node that gives `read(frame, row, cell, parser)` for each cell that is not empty.
template <class T, class Read>
NodePtr<T> read_each(const ColumnReader& reader, Read read) {
  return make_node<T>([=](Frame& frame, const Places& places, Values<T>& out) {
    const ValueParser& parser = reader.parser(frame.batch);
    for (const uint16_t place : places) {
      const size_t row = frame.row(place);
      const Cell cell = frame.batch.cell(row, reader.column());
      out[place] = reader.is_empty(cell) ? std::nullopt : read(reader, frame, row, cell, parser);
    }
  });
}

std::optional<Decimal> any_number(const ColumnReader& reader, Frame& frame, size_t row) {
  const Cell cell = frame.batch.cell(row, reader.column());
  if (reader.is_empty(cell)) return std::nullopt;
  Number number;
  if (!reader.parser(frame.batch).number(cell, number)) {
    reader.reject(frame.batch, row, kRemedy);
    return std::nullopt;
  }
  const std::optional<Decimal> value = Decimal::of(number);
  if (!value && number.kind != Number::Class::nan) {
    frame.batch.reject(row, reader.name(), too_long_for_arithmetic(cell.text));
  }
  return value;
}

std::optional<DateTime> any_date(const ColumnReader& reader, Frame& frame, size_t row) {
  const Cell cell = frame.batch.cell(row, reader.column());
  if (reader.is_empty(cell)) return std::nullopt;
  if (DateTime date; reader.parser(frame.batch).date(cell, date)) return date;
  reader.reject(frame.batch, row, kRemedy);
  return std::nullopt;
}

std::optional<Comparand> any_comparand(const ColumnReader& reader, Frame& frame, size_t row,
                                       const ValueParser& parser) {
  const Cell cell = frame.batch.cell(row, reader.column());
  if (reader.is_empty(cell)) return std::nullopt;
  if (reader.type() == KeyType::text) return cell.text;
  Bytes& block = frame.scratch.with_room(key_room(cell.text.size()));
  char* const key = block.end();
  if (const char* end = write_value_key(key, reader.type(), cell, parser)) [[likely]] {
    block.set_end(end);
    return Comparand(key, end);
  }
  if (!reader.is_nan(cell, parser)) reader.reject(frame.batch, row, kRemedy);
  return std::nullopt;
}

// Gives each place `read(number)`, or nothing for a null.
template <class T, class Read>
void read_stored(const VectorColumn& column, const Frame& frame, const Places& places,
                 Values<T>& out, Read read) {
  for (const uint16_t place : places) {
    if (const std::optional<int64_t> number = column.number(frame.row(place))) {
      out.set(place, read(*number));
    } else {
      out[place].reset();
    }
  }
}

void read_stored_comparands(const VectorColumn& column, Frame& frame, const Places& places,
                            Values<Comparand>& out) {
  frame.scratch.write(places.size() * kLongestStoredKey, [&](char* to) {
    // Each has a place of its own, so that none waits to learn how long the one before it is.
    for (const uint16_t place : places) {
      const std::optional<int64_t> number = column.number(frame.row(place));
      if (const char* end = number ? write_stored_key(to, column.type(), *number) : nullptr) {
        out.set(place, {to, end});
      } else {
        out[place].reset();
      }
      to += kLongestStoredKey;
    }
    return to;
  });
}

// Leaves the places of other values in `rest`.
void read_short_comparands(const ShortNumbers& numbers, Frame& frame, const Places& places,
                           Values<Comparand>& out, Places& rest) {
  constexpr size_t kLongestKey = 1 + sizeof(uint64_t);
  frame.scratch.write(places.size() * kLongestKey, [&](char* to) {
    for (size_t i = 0; i < places.size(); ++i) {
      if (char* const end = write_number_key(to, numbers[i])) [[likely]] {
        out.set(places[i], {std::exchange(to, end), end});
      } else {
        rest.push_back(places[i]);
      }
    }
    return to;
  });
}

}  // namespace

NodePtr<Cell> read_cells(size_t column, std::span<const std::string> nulls) {
  return make_node<Cell>([=](Frame& frame, const Places& places, Values<Cell>& out) {
    for (const uint16_t place : places) {
      const Cell& cell =
          out.make(place, [&] { return frame.batch.cell(frame.row(place), column); });
      if (is_null(cell, nulls)) out[place].reset();
    }
  });
}

NodePtr<Decimal> read_numbers(const ColumnReader& reader) {
  return make_node<Decimal>([=](Frame& frame, const Places& places, Values<Decimal>& out) {
    const ValueParser& parser = reader.parser(frame.batch);
    if (const auto stored = stored_values(frame.batch, reader.column(), parser);
        stored && stored->type().form == Vector::Form::decimal) {
      return read_stored(
          *stored, frame, places, out,
          [scale = stored->type().scale](int64_t units) { return Decimal{units, scale}; });
    }
    const ShortNumbers* numbers = frame.read(reader.column(), places).numbers(parser);
    for (size_t i = 0; i < places.size(); ++i) {
      if (numbers != nullptr && (*numbers)[i].whole > 0) [[likely]] {
        out.set(places[i], {(*numbers)[i].units(), static_cast<int>((*numbers)[i].scale)});
      } else {
        out[places[i]] = any_number(reader, frame, frame.row(places[i]));
      }
    }
  });
}

NodePtr<DateTime> read_dates(const ColumnReader& reader) {
  return make_node<DateTime>([=](Frame& frame, const Places& places, Values<DateTime>& out) {
    const ValueParser& parser = reader.parser(frame.batch);
    if (const auto stored = stored_values(frame.batch, reader.column(), parser)) {
      return read_stored(*stored, frame, places, out,
                         std::bind_front(to_date_time, stored->type()));
    }
    const ColumnChunk& chunk = frame.read(reader.column(), places);
    const bool is_plain = chunk.is_untyped() && parser.nulls().empty();
    for (size_t i = 0; i < places.size(); ++i) {
      std::optional<DateTime>& date = out[places[i]];
      if (is_plain && parser.date({chunk.texts()[i], Kind::untyped}, date.emplace())) continue;
      date = any_date(reader, frame, frame.row(places[i]));
    }
  });
}

NodePtr<Cell> read_standard_cells(const ColumnReader& reader) {
  return read_each<Cell>(reader, [](const ColumnReader&, Frame& frame, size_t, const Cell& cell,
                                    const ValueParser& parser) {
    if (parser.type() == KeyType::number) {
      if (!code_prefix(cell.text).empty()) return std::optional(cell);
      const bool is_standard = cell.kind == Kind::untyped &&
                               parser.decimal_mark(cell.kind) == '.' &&
                               PlainNumber(cell.text.data(), '.').size == cell.text.size();
      if (is_standard) return std::optional(Cell{cell.text, Kind::number});
    }
    return std::optional(parser.typed(cell, frame.scratch).value_or(cell));
  });
}

NodePtr<Comparand> read_comparands(const ColumnReader& reader) {
  return make_node<Comparand>([=](Frame& frame, const Places& places, Values<Comparand>& out) {
    const ValueParser& parser = reader.parser(frame.batch);
    if (const auto stored = stored_values(frame.batch, reader.column(), parser)) {
      return read_stored_comparands(*stored, frame, places, out);
    }
    const ShortNumbers* numbers =
        reader.type() == KeyType::number
            ? frame.read(reader.column(), places).numbers(parser, ShortNumbers::Base::sixteen)
            : nullptr;
    Places rest;
    if (numbers != nullptr) read_short_comparands(*numbers, frame, places, out, rest);
    for (const uint16_t place : numbers != nullptr ? rest : places) {
      out[place] = any_comparand(reader, frame, frame.row(place), parser);
    }
  });
}

NodePtr<Comparand> read_identities(const ColumnReader& reader) {
  return read_each<Comparand>(reader, [](const ColumnReader&, Frame& frame, size_t,
                                         const Cell& cell, const ValueParser& parser) {
    return std::optional(frame.scratch.write(
        key_room(cell.text.size()), [&](char* to) { return write_identity(to, cell, parser); }));
  });
}

}  // namespace riffle::expr
