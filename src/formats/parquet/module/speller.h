#pragma once

#include <parquet/types.h>

#include <span>

#include "formats/parquet/module/storage.h"
#include "riffle/format/vector.h"

namespace riffle::parquet {

// Gives stored values their standard spellings.
class Speller {
 public:
  explicit Speller(const Storage& storage) : storage_(storage) {}

  void spell(std::span<const bool> values, Texts& out) const;
  void spell(std::span<const int32_t> values, Texts& out);
  void spell(std::span<const int64_t> values, Texts& out);
  void spell(std::span<const pq::Int96> values, Texts& out);
  void spell(std::span<const float> values, Texts& out) const;
  void spell(std::span<const double> values, Texts& out) const;
  void spell(std::span<const pq::ByteArray> values, Texts& out) const;
  void spell(std::span<const pq::FixedLenByteArray> values, Texts& out) const;

  [[nodiscard]] bool has_met_misfit() const { return has_met_misfit_; }

 private:
  template <class Int>
  void spell_integers(std::span<const Int> values, Texts& out);
  template <class T, class View>
  void spell_bytes(std::span<const T> values, View view, Texts& out) const;
  char* write_moment(char* to, int64_t days, int64_t nanosecond_of_day, int64_t stored);

  Storage storage_;
  bool has_met_misfit_ = false;
};

}  // namespace riffle::parquet
