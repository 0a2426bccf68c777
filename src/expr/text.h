#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "riffle/format/arena.h"
#include "util/regex.h"

// SQL's functions of text. They count characters, and an invalid byte as one. A result is a part of
// the text, or lies in the arena.

namespace riffle::expr {

size_t count_characters(std::string_view text);

// From 1, or from the end if `start` is negative. A negative `length` reaches backwards.
std::string_view substring(std::string_view text, int64_t start, int64_t length);

// Removes any of these characters from both ends.
std::string_view trim_characters(std::string_view text, std::string_view characters);

std::string_view upper_case(std::string_view text, Arena& arena);
std::string_view lower_case(std::string_view text, Arena& arena);

// These throw BadValue if the result would be longer than any record can be.

std::string_view joined(std::string_view first, std::string_view second, Arena& arena);

std::string_view replaced(std::string_view text, std::string_view old, std::string_view with,
                          Arena& arena);

// Exactly `length` characters: longer text is cut.
std::string_view padded_left(std::string_view text, int64_t length, std::string_view fill,
                             Arena& arena);

// In `with`, \1 to \9 stand for groups, \0 for the match and \\ for a backslash.
std::string_view replaced_matches(std::string_view text, Regex::Matcher& matcher,
                                  std::string_view with, bool replaces_all, Arena& arena);

}  // namespace riffle::expr
