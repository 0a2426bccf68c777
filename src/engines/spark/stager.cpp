#include "engines/spark/stager.h"

#include <algorithm>

#include "engines/spark/frames.h"
#include "io/compression.h"
#include "io/file_sink.h"
#include "io/transaction.h"
#include "jobs/pieces.h"

namespace riffle::spark {
namespace {

// Leaves out the header that an earlier part has.
class HeadlessSink final : public Sink {
 public:
  HeadlessSink(std::unique_ptr<Sink> sink, size_t header_size)
      : sink_(std::move(sink)), left_(header_size) {}

  void write(std::string_view bytes, Turn& turn) override {
    turn.in_order(gate_, [&] {
      const size_t count = std::min(left_, bytes.size());
      bytes.remove_prefix(count);
      left_ -= count;
    });
    sink_->write(bytes, turn);
  }
  void finish() override { sink_->finish(); }

 private:
  std::unique_ptr<Sink> sink_;
  size_t left_;
  Gate gate_;
};

// Keeps records apart, for the coordinator to give to the output's one writer.
class BlockWriter final : public Writer {
 public:
  BlockWriter(std::unique_ptr<File> file, uint64_t& records)
      : file_(std::move(file)), records_(records) {}

  void write(RecordSpan records, Turn& turn) override {
    turn.in_order(gate_, [&] {
      block_.clear();
      append_block(records, block_);
      write_frame(*file_, 0, block_.view());
      records_ += records.size();
    });
  }
  void finish() override { file_->close(); }

 private:
  std::unique_ptr<File> file_;
  uint64_t& records_;
  Gate gate_;
  Bytes block_;
};

}  // namespace

std::unique_ptr<File> create_staged(const Recipe& recipe, Env& env, std::string& path) {
  path = fmt::format("{}/{:016x}", recipe.staging_folder, random_number());
  return env.open(path, Env::Open::create, "beside " + recipe.name + " on an executor");
}

std::unique_ptr<Writer> Stager::open(uint64_t number, std::vector<std::string> values) {
  std::unique_lock lock(mutex_);
  Staged& staged = files_.emplace_back(Staged{.values = std::move(values), .number = number});
  lock.unlock();

  std::unique_ptr<File> file = create_staged(recipe_, context_.env(), staged.file);
  if (recipe_.form == Recipe::Form::blocks) {
    return std::make_unique<BlockWriter>(std::move(file), staged.records);
  }
  std::unique_ptr<Sink> sink =
      compressing(std::make_unique<FileSink>(std::move(file)), recipe_.name, context_.budget());
  if (recipe_.form == Recipe::Form::parts && number > 0 && target_.format->traits.extensible) {
    sink = std::make_unique<HeadlessSink>(std::move(sink), encoder_.header().size());
  }
  return counting_writer(std::move(sink), encoder_, staged.records);
}

}  // namespace riffle::spark
