#include "formats/parquet/format.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "io/module.h"
#include "util/fail.h"

namespace riffle::parquet {
namespace {

// `task` completes "cannot ...".
const Module& load_here(std::string_view task) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("sse4.2"))
    fail("cannot {}: Apache Arrow needs a CPU with SSE4.2.", task);
#endif
  std::string problem;
  const void* module = load_symbol("libriffle_parquet.so", kModuleSymbol, problem);
  if (module == nullptr) {
    fail(
        "cannot {}: this riffle has no Parquet module ({}). Install a packaged riffle, or build it "
        "where Apache Arrow's libparquet is installed.",
        task, problem);
  }
  return *static_cast<const Module*>(module);
}

// The allocator in Arrow 25.0 crashes once the thread that loaded it has ended.
const Module& load_on_lasting_thread(std::string_view task) {
  if (syscall(SYS_gettid) == getpid()) return load_here(task);
  std::promise<const Module*> promise;
  std::future<const Module*> module = promise.get_future();
  std::thread([task, promise = std::move(promise)]() mutable {
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    try {
      promise.set_value(&load_here(task));
    } catch (...) {
      return promise.set_exception(std::current_exception());
    }
    for (;;) pause();
  }).detach();
  return *module.get();
}

const Module& load_module(std::string_view task) {
  static const Module& module = load_on_lasting_thread(task);
  return module;
}

class ParquetFormat final : public Format {
 public:
  ParquetFormat()
      : Format({.name = "parquet",
                .extensions = {".parquet"},
                .text = false,
                .stores_types = true,
                .bytes = true,
                .streamed = false,
                .extensible = false,
                .light_writer = false,
                .typed = true,
                .nests = true,
                .codecs = true}) {}

  [[nodiscard]] bool heeds(std::string_view /*option*/) const override { return false; }

  // A column may be called PAR1, but no text goes on as a page header or a footer does.
  [[nodiscard]] bool recognises(Input& /*input*/, std::string_view start) const override {
    return start.starts_with("PAR1\x15");
  }

  std::vector<std::unique_ptr<Source>> inspect(Input& input, const InputOptions& /*options*/,
                                               Context& context) const override {
    std::vector<std::unique_ptr<Source>> sources;
    sources.push_back(load_module("read " + input.name()).inspect(*this, input, context));
    return sources;
  }

  std::unique_ptr<Encoder> encoder(const WriteRequest& request, Context& context) const override {
    return load_module("write Parquet").make_encoder(request, context);
  }
};

}  // namespace

std::unique_ptr<Format> make_format() { return std::make_unique<ParquetFormat>(); }

}  // namespace riffle::parquet
