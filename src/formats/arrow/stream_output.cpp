#include "formats/arrow/stream_output.h"

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace riffle::arrow_c {
namespace {

Error abandonment() {
  return Error("the stream was released before its end.", Error::Kind::cancelled);
}

// Turns a producer that pushes into a stream that is pulled.
class ExportedStream {
 public:
  explicit ExportedStream(std::unique_ptr<Producer> producer) : producer_(std::move(producer)) {}

  ~ExportedStream() {
    if (!thread_.joinable()) {
      producer_.reset();
      report.set_exception(std::make_exception_ptr(abandonment()));
      return;
    }
    change([&] { is_abandoned_ = true; });
    producer_->stop();
    thread_.join();
  }

  // The stream's callbacks. No exception may leave them.
  template <class Out, void (ExportedStream::*Get)(Out*)>
  static int call(ArrowArrayStream* stream, Out* out) noexcept {
    ExportedStream& self = *static_cast<ExportedStream*>(stream->private_data);
    try {
      (self.*Get)(out);
      return 0;
    } catch (const std::exception& error) {
      self.last_error_ = error.what();
    } catch (...) {
      self.last_error_ = "a callback of the job has failed.";
    }
    return EIO;
  }
  static const char* last_error(ArrowArrayStream* stream) noexcept {
    return static_cast<ExportedStream*>(stream->private_data)->last_error_.c_str();
  }

  void get_schema(ArrowSchema* out) { producer_->schema().move_to(out); }

  void prefer_views() {
    if (!thread_.joinable()) producer_->prefer_views();
  }

  void get_next(ArrowArray* out) {
    if (!thread_.joinable()) thread_ = std::thread([this] { produce(); });
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ready_.empty() || has_ended_; });
    *out = {};
    if (!ready_.empty()) {
      ready_.front().move_to(out);
      ready_.pop_front();
      changed_.notify_all();
    } else if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

  std::promise<Report> report;

 private:
  template <class Change>
  void change(Change apply) {
    const std::scoped_lock lock(mutex_);
    apply();
    changed_.notify_all();
  }

  void produce() {
    try {
      report.set_value(producer_->run([this](Owned<ArrowArray> batch) { add(std::move(batch)); }));
    } catch (...) {
      failure_ = std::current_exception();
      report.set_exception(failure_);
    }
    change([&] { has_ended_ = true; });
  }

  void add(Owned<ArrowArray> batch) {
    constexpr size_t kMostReady = 4;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return ready_.size() < kMostReady || is_abandoned_; });
    if (is_abandoned_) throw abandonment();
    ready_.push_back(std::move(batch));
    changed_.notify_all();
  }

  std::unique_ptr<Producer> producer_;
  std::string last_error_;
  std::thread thread_;
  std::exception_ptr failure_;  // set before the end

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Owned<ArrowArray>> ready_;
  bool has_ended_ = false;
  bool is_abandoned_ = false;
};

}  // namespace

std::future<Report> export_stream(std::unique_ptr<Producer> producer, ArrowArrayStream* out) {
  auto stream = std::make_unique<ExportedStream>(std::move(producer));
  std::future<Report> report = stream->report.get_future();
  *out = {.get_schema = ExportedStream::call<ArrowSchema, &ExportedStream::get_schema>,
          .get_next = ExportedStream::call<ArrowArray, &ExportedStream::get_next>,
          .get_last_error = ExportedStream::last_error,
          .release = release_parts<ExportedStream>,
          .private_data = stream.release()};
  return report;
}

}  // namespace riffle::arrow_c

void riffle::prefer_string_views(ArrowArrayStream* stream) {
  using arrow_c::ExportedStream;
  if (stream->release == nullptr || stream->get_last_error != ExportedStream::last_error) return;
  static_cast<ExportedStream*>(stream->private_data)->prefer_views();
}
