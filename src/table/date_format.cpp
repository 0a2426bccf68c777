#include "table/date_format.h"

#include <algorithm>
#include <array>
#include <bit>

#include "table/date_parts.h"
#include "util/fail.h"
#include "util/strings.h"

namespace riffle {
namespace {

constexpr auto kUsualPatterns = std::to_array<std::string_view>(
    {"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y",
     "%d. %m. %Y", "%Y年%m月%d日",
     // Two-digit years.
     "%d/%m/%y", "%m/%d/%y", "%d-%m-%y", "%m-%d-%y", "%y-%m-%d", "%d.%m.%y", "%d-%b-%y", "%d %b %y",
     "%d/%b/%y",
     // Names.
     "%d %b %Y", "%d-%b-%Y", "%d/%b/%Y", "%b %d, %Y", "%b %d %Y", "%a, %d %b %Y", "%a %d %b %Y",
     "%a, %b %d, %Y",
     // SAS and Oracle.
     "%d%b%Y", "%d%b%Y:%T", "%d-%b-%y %I.%M.%S %p", "%d-%b-%y %I.%M.%S.%f %p",
     // Months.
     "%Y-%m", "%m/%Y", "%b-%y", "%b-%Y", "%b %Y",
     // Apache, ctime, date, git and syslog.
     "%d/%b/%Y:%H:%M:%S %z", "%d/%b/%Y:%T", "%a %b %e %T.%f %Y", "%a %b %e %T %Y",
     "%a %b %e %T %z %Y", "%a %b %e %T %Y %z", "%b %e %T", "%b %e %T.%f"});

}  // namespace

DateFormat::DateFormat(std::string_view pattern) : pattern_(pattern) {
  for (size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '%') {
      add(++at < pattern.size() ? pattern[at] : ' ');
    } else {
      parts_.push_back({0, pattern[at]});
    }
  }
  if (std::ranges::all_of(parts_, [](Part part) { return part.directive == 0; })) {
    fail_usage("{} is not a date format. Write it like %d/%m/%Y.", shown(pattern));
  }
  const auto place_of = [&](std::string_view directives) {
    return std::ranges::find_if(
        parts_, [&](Part part) { return directives.find(part.directive) != directives.npos; });
  };
  has_time_ = place_of("HIMSfpzs") != parts_.end();
  has_year_ = place_of("Yys") != parts_.end();
  has_short_year_ = place_of("y") != parts_.end();
  has_day_ = place_of("dejs") != parts_.end();
  if (has_year_ && place_of("j") < place_of("Yy")) {
    fail_usage("the date format {} needs the year before %j.", shown(pattern));
  }
  opening_ = {.directive = place_of("bBaA") == parts_.begin() ? 'b'
                           : place_of("Y") == parts_.begin()  ? 'Y'
                                                              : 'd',
              .literal = parts_.size() > 1 ? parts_[1].literal : '\0'};
  find_fixed_form();
}

void DateFormat::add(char directive) {
  constexpr std::string_view kDirectives = "YymdejbBaAHIMSfpzs";
  if (directive == '%') {
    parts_.push_back({0, '%'});
  } else if (directive == 'F') {
    parts_.insert(parts_.end(), {{'Y', 0}, {0, '-'}, {'m', 0}, {0, '-'}, {'d', 0}});
  } else if (directive == 'T') {
    parts_.insert(parts_.end(), {{'H', 0}, {0, ':'}, {'M', 0}, {0, ':'}, {'S', 0}});
  } else if (kDirectives.find(directive) != kDirectives.npos) {
    parts_.push_back({directive, 0});
  } else {
    fail_usage(
        "the date format {} has an unknown %{}. Use %Y %y %m %d %e %j %b %B %a %A %H %I %M %S %f "
        "%p %z or %s.",
        shown(pattern_), printable({&directive, 1}));
  }
}

void DateFormat::find_fixed_form() {
  if (parts_.size() != 5 || parts_[1].literal != parts_[3].literal) return;
  const std::string order = {parts_[0].directive, parts_[2].directive, parts_[4].directive};
  const char mark = parts_[1].literal;
  is_numeric_ = mark != 0 && mark != ' ' &&
                (order == "dmY" || order == "mdY" || order == "dmy" || order == "mdy");
  if (order == "Ymd") fixed_ = {0, 5, 8, 4, 7, mark};
  if (order == "dmY") fixed_ = {6, 3, 0, 2, 5, mark};
  if (order == "mdY") fixed_ = {6, 0, 3, 2, 5, mark};
}

const DateFormat& DateFormat::iso() { return usual().front(); }

std::span<const DateFormat> DateFormat::usual() {
  static const std::vector<DateFormat> kFormats(kUsualPatterns.begin(), kUsualPatterns.end());
  return kFormats;
}

DateFormat::Part DateFormat::opening_of(std::string_view text) {
  const size_t digits = take_digits(text).size();
  if (digits == 0) {
    if (!starts_with_date_name(text)) return {};
    while (!text.empty() && text.front() >= 'A') text.remove_prefix(1);
    take(text, '.');
  } else if (digits <= 2 && !take_ordinal_ending(text) && starts_with_date_name(text)) {
    return {'d', '\0'};
  }
  if (text.empty() || digits == 3 || digits > 4) return {};
  return {digits == 0 ? 'b' : digits == 4 ? 'Y' : 'd', text.front()};
}

uint64_t DateFormat::usual_that_read(std::string_view text, uint64_t among) {
  constexpr size_t kPaddedShortDate = 8;
  text = trim(text);
  const Part opening = opening_of(text);
  if (opening.directive == 0) return 0;
  // 1.2.10 is a version, and 1-2-10 a score.
  const bool may_be_code = opening.directive == 'd' &&
                           (opening.literal == '.' || opening.literal == '-') &&
                           std::min(text.find(' '), text.size()) < kPaddedShortDate;
  const std::span<const DateFormat> formats = usual();
  uint64_t found = 0;
  for (among &= (uint64_t{1} << formats.size()) - 1; among != 0; among &= among - 1) {
    const int number = std::countr_zero(among);
    const DateFormat& format = formats[static_cast<size_t>(number)];
    if (format.opening_.directive != opening.directive ||
        format.opening_.literal != opening.literal)
      continue;
    if (format.has_short_year_ && may_be_code) continue;
    if (DateTime date; format.parse(text, date)) found |= uint64_t{1} << number;
  }
  return found;
}

// As take_parts(), in one pass with no calls, for 1/31/24 and its like.
bool DateFormat::take_digits_and_marks(std::string_view& text, DateTime& out) const {
  const char* at = text.data();
  const char* const end = at + text.size();
  const auto take_pair = [&](int& value) {
    if (at == end || !is_digit(*at)) return 0;
    value = *at++ - '0';
    if (at == end || !is_digit(*at)) return 1;
    value = value * 10 + (*at++ - '0');
    return 2;
  };
  const auto take_mark = [&] {
    if (at == end) return false;
    return *at++ == parts_[1].literal;
  };
  const bool is_day_first = parts_[0].directive == 'd';
  if (take_pair(is_day_first ? out.day : out.month) == 0 || !take_mark() ||
      take_pair(is_day_first ? out.month : out.day) == 0 || !take_mark() ||
      take_pair(out.year) < 2) {
    return false;
  }
  int rest = 0;
  if (!has_short_year_ && take_pair(rest) < 2) return false;
  out.year = has_short_year_ ? full_year(out.year, kUsualFirstYear) : out.year * 100 + rest;
  out.has_short_year = has_short_year_;
  text = {at, end};
  return true;
}

bool DateFormat::take_parts(std::string_view& text, DateTime& out) const {
  out.has_time = has_time_;
  out.year = kLeapYear;
  return std::ranges::all_of(parts_, [&](Part part) {
    if (part.directive != 0) return take_directive(part.directive, text, out);
    // As in "Mar. 4th, 2024".
    const bool is_between_words = part.literal == ' ' || part.literal == ',';
    if (is_between_words && !text.starts_with(part.literal) && !take(text, '.'))
      take_ordinal_ending(text);
    if (!take(text, part.literal)) return false;
    if (part.literal == ' ') text = trim(text);
    return true;
  });
}

// As parse_any(), with no calls for 2024-01-31 10:15:00 and its like.
[[gnu::flatten]] bool DateFormat::parse_timestamp(std::string_view text, DateTime& out) const {
  std::string_view rest = text;
  out.has_time = true;
  return (take_fixed(rest, out) && (take(rest, ' ') || take(rest, 'T')) &&
          take_fixed_time(rest, out) && out.is_valid()) ||
         parse_any(text, out);
}

[[gnu::noinline]] bool DateFormat::parse_any(std::string_view text, DateTime& out) const {
  text = trim(text);
  out = {};
  if (!take_fixed(text, out) &&
      !(is_numeric_ ? take_digits_and_marks(text, out) : take_parts(text, out))) {
    return false;
  }
  if (!text.empty() && !has_time_ && !take_time(text, out)) return false;
  return text.empty() && out.is_valid();
}

char* DateFormat::write(char* to, const DateTime& value) const {
  if (fixed_.mark != 0) {
    const auto put_pair = [to](size_t at, int pair) {
      const auto tens = static_cast<uint8_t>(pair) / 10;
      to[at] = static_cast<char>('0' + tens);
      to[at + 1] = static_cast<char>('0' + pair - 10 * tens);
    };
    const DateTime date = value;  // a copy, which writing bytes cannot change
    put_pair(fixed_.year, date.year / 100);
    put_pair(fixed_.year + 2, date.year % 100);
    put_pair(fixed_.month, date.month);
    put_pair(fixed_.day, date.day);
    to[fixed_.first_mark] = to[fixed_.second_mark] = fixed_.mark;
    to += kFixedLength;
  } else {
    for (const Part part : parts_) {
      *to = part.literal;
      to = part.directive == 0 ? to + 1 : write_directive(part.directive, to, value);
    }
  }
  if (has_time_ || !value.has_time) return to;
  *to++ = ' ';
  return write_time(to, value);
}

size_t DateFormat::longest() const { return parts_.size() * kLongestDirective + kLongestIso; }

}  // namespace riffle
