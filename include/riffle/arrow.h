#pragma once

#include <cstdint>
#include <future>
#include <string>

#include "riffle/error.h"
#include "riffle/options.h"
#include "riffle/report.h"

// Tables in and out through Apache Arrow's C stream interface, which needs no Arrow library.

// The interface fixes these definitions and their guards, so that any other copy of them may come
// before or after this one.
// NOLINTBEGIN
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  int64_t flags;
  int64_t n_children;
  struct ArrowSchema** children;
  struct ArrowSchema* dictionary;
  void (*release)(struct ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  int64_t length;
  int64_t null_count;
  int64_t offset;
  int64_t n_buffers;
  int64_t n_children;
  const void** buffers;
  struct ArrowArray** children;
  struct ArrowArray* dictionary;
  void (*release)(struct ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(struct ArrowArrayStream*, struct ArrowSchema* out);
  int (*get_next)(struct ArrowArrayStream*, struct ArrowArray* out);
  const char* (*get_last_error)(struct ArrowArrayStream*);
  void (*release)(struct ArrowArrayStream*);
  void* private_data;
};

#endif
}
// NOLINTEND

namespace riffle {

// Takes over a stream of record batches, as an input for InputOptions::streams. One job can read
// it. That job calls it from any of its threads, one at a time, and then releases it. If none does,
// the last copy of the result releases it.
ArrowInput arrow_input(ArrowArrayStream* stream, std::string name = "stream");

// Makes `out` a stream of the table that the input and shaping options describe. Each column has
// the type that Parquet would get, so this call reads every record of an untyped input, and throws
// as any job does. `options.output` is not used.
//
// The records are read as the caller pulls, a few batches ahead, on threads that end with the
// stream or its release. The batches do not depend on the stream, and may outlive it. The observer
// is called until then too.
//
// The result is ready once the stream has ended, failed or been released, and need not be kept. It
// holds the report, or the Error whose message the stream gave. Releasing it early is a
// cancellation.
std::future<Report> read_arrow(const JobOptions& options, ArrowArrayStream* out);

// Has such a stream give its columns of strings as string views, in its schema and its batches.
// That spares a consumer that keeps views the work of making them. It does nothing to another
// stream, or once a batch has been asked for.
void prefer_string_views(ArrowArrayStream* stream);

}  // namespace riffle
