#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "riffle/buffer.h"
#include "riffle/format/context.h"
#include "riffle/format/stream.h"
#include "util/pool.h"

namespace riffle {

// Cuts what it is given into chunks of one size, and packs each on the thread that completed it. So
// all threads compress, and the result does not depend on how the bytes arrived.
class ChunkedSink : public Sink {
 public:
  void write(std::string_view bytes, Turn& turn) final;

 protected:
  // One thread's compressor.
  class Packer {
   public:
    virtual ~Packer() = default;
    virtual void pack(std::string_view chunk) = 0;
    // Passes on the chunks packed since the last call. Calls come in order, one at a time.
    virtual void deliver() = 0;
  };

  // `packer_memory` is about what a packer needs besides its chunk.
  ChunkedSink(size_t chunk_size, size_t packer_memory, const Budget& budget);

  virtual std::unique_ptr<Packer> make_packer() = 0;

  // For finish(): packs and delivers the last chunk, which may be short or empty.
  void flush();

 private:
  struct Station {
    Bytes chunks;
    std::unique_ptr<Packer> packer;
  };

  Pool<Station>::Lease lease_station();

  size_t chunk_size_;
  Pool<Station> stations_;
  Gate cutting_;
  Gate delivering_;
  Bytes pending_;
};

}  // namespace riffle
