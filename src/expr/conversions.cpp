#include "expr/conversions.h"

#include <fmt/format.h>

#include "expr/literals.h"
#include "sort/key_bytes.h"
#include "table/values.h"

namespace riffle::expr {
namespace {

// A node that gives `convert(scratch, cell)` for the text that is not blank.
template <class T, class Convert>
NodePtr<T> parsed(NodePtr<Cell> text, Convert convert) {
  return make_node<T>(
      [text = std::move(text), convert](Frame& frame, const Places& places, Values<T>& out) {
        Values<Cell> cells;
        text->evaluate(frame, places, cells);
        for (const uint16_t place : places) {
          const bool is_blank = !cells[place] || trim(cells[place]->text).empty();
          out[place] = is_blank ? std::nullopt : frame.attempt(place, [&] {
            return convert(frame.scratch, *cells[place]);
          });
        }
      });
}

[[noreturn]] void refuse(const Cell& cell, std::string_view expectation) {
  throw BadValue(fmt::format("{} is not {}. Correct it, or test for it first.", shown(cell.text),
                             expectation));
}

ValueParser standard_parser(KeyType type) { return {type, {}, {}}; }

}  // namespace

Cell spelled(Decimal value, Arena& arena) {
  return {arena.write(Decimal::kLongest, [&](char* to) { return value.write(to); }), Kind::number};
}

NodePtr<Cell> spelled(NodePtr<Decimal> number) {
  return lift([](Arena& arena, const Decimal& value) { return spelled(value, arena); },
              std::move(number));
}

NodePtr<Cell> spelled(NodePtr<DateTime> date) {
  return lift(
      [](Arena& arena, const DateTime& value) {
        return Cell{arena.write(kLongestIso, [&](char* to) { return write_iso(to, value); }),
                    Kind::date};
      },
      std::move(date));
}

NodePtr<Cell> spelled(Test test) {
  return make_node<Cell>(
      [test = std::move(test)](Frame& frame, const Places& places, Values<Cell>& out) {
        Places holding = places;
        test(frame, holding);
        const Cell no{frame.scratch.add("false"), Kind::boolean};
        const Cell yes{frame.scratch.add("true"), Kind::boolean};
        for (const uint16_t place : places) out[place] = no;
        for (const uint16_t place : holding) out[place] = yes;
      });
}

NodePtr<Decimal> as_number(NodePtr<Cell> text) {
  return parsed<Decimal>(std::move(text), [](Arena&, const Cell& cell) {
    Number number;
    if (!parse_amount(cell.text, '.', number) ||
        (number.grouped && number.fraction.empty() && parse_amount(cell.text, ',', number))) {
      refuse(cell, "a number like 1234.5");
    }
    if (const std::optional<Decimal> value = Decimal::of(number)) return *value;
    throw BadValue(too_long_for_arithmetic(cell.text));
  });
}

NodePtr<DateTime> as_date(NodePtr<Cell> text) {
  return parsed<DateTime>(std::move(text), [](Arena&, const Cell& cell) {
    if (DateTime date; DateFormat::iso().parse(cell.text, date)) return date;
    if (const std::optional<DateTime> date = evident_date(cell.text, 0)) return *date;
    refuse(cell, "a date like 2024-01-31");
  });
}

NodePtr<int64_t> as_whole_number(NodePtr<Decimal> number) {
  return lift(
      [](Arena& arena, const Decimal& value) {
        if (const std::optional<int64_t> whole = value.to_integer()) return *whole;
        refuse(spelled(value, arena), "a whole number of up to 18 digits");
      },
      std::move(number));
}

NodePtr<Comparand> as_comparand(NodePtr<Cell> text, KeyType type) {
  if (type == KeyType::text) {
    return make_node<Comparand>(
        [text = std::move(text)](Frame& frame, const Places& places, Values<Comparand>& out) {
          Values<Cell> cells;
          text->evaluate(frame, places, cells);
          for (const uint16_t place : places) {
            const bool is_empty = !cells[place] || cells[place]->text.empty();
            out[place] = is_empty ? std::nullopt : std::optional(cells[place]->text);
          }
        });
  }
  return parsed<Comparand>(std::move(text),
                           [parser = standard_parser(type)](Arena& arena, const Cell& cell) {
                             return arena.write(key_room(cell.text.size()), [&](char* to) {
                               char* const end = write_value_key(to, parser.type(), cell, parser);
                               if (end == nullptr) refuse(cell, parser.expectation());
                               return end;
                             });
                           });
}

Test as_test(NodePtr<Cell> text, bool wanted) {
  const NodePtr<bool> truth = parsed<bool>(std::move(text), [](Arena&, const Cell& cell) {
    if (const std::optional<bool> value = ValueParser::boolean(cell)) return *value;
    refuse(cell, "true or false");
  });
  return [=](Frame& frame, Places& places) {
    Values<bool> values;
    truth->evaluate(frame, places, values);
    keep_if(places, [&](size_t place) { return values[place] == wanted; });
  };
}

void append_comparand(Decimal value, Bytes& out) {
  char text[Decimal::kLongest + kPadding] = {};
  Number number;
  parse_number({text, value.write(text)}, '.', number);
  out.set_end(write_number_key(out.room(key_room(Decimal::kLongest)), number));
}

std::string too_long_for_arithmetic(std::string_view number) {
  return fmt::format("{} does not fit the 38 digits of exact arithmetic. Test for it first.",
                     shown(number));
}

}  // namespace riffle::expr
