// Runs Snappy alone over the pages of Parquet files, on all cores, and prints their bytes in all.
// The pages must be of the first version, and lie back to back.
//
//   page_codec inflate FILE...          with riffle's decoder
//   page_codec inflate-library FILE...  with the library's
//   page_codec compare FILE...          with both, and fails if they differ
//   page_codec compress FILE...         of files that are not compressed

#include <fcntl.h>
#include <snappy.h>
#include <sys/mman.h>

#include <atomic>
#include <filesystem>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string_view>
#include <thread>
#include <vector>

#include "formats/parquet/page_header.h"
#include "formats/parquet/snappy.h"
#include "util/parallel.h"

namespace {

using riffle::Bytes;

struct Page {
  std::string_view stored;  // padded by the footer
  size_t size;
};

void find_pages(const char* path, std::vector<Page>& pages) {
  const size_t size = std::filesystem::file_size(path);
  const void* file = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, open(path, O_RDONLY), 0);
  if (file == MAP_FAILED) throw std::runtime_error("cannot map a file");
  std::string_view rest = std::string_view(static_cast<const char*>(file), size).substr(4);
  while (const auto header = riffle::parquet::take_page_header(rest)) {
    const std::string_view stored = rest.substr(0, static_cast<size_t>(header->stored_size));
    pages.push_back({stored, static_cast<size_t>(header->uncompressed_size)});
    rest.remove_prefix(stored.size());
  }
}

bool run(std::string_view task, const Page& page, Bytes& out) {
  const auto [stored, size] = page;
  out.resize(task == "compress" ? snappy::MaxCompressedLength(size) : size);
  if (size_t length = 0; task == "compress") {
    snappy::RawCompress(stored.data(), stored.size(), out.data(), &length);
    return stored.size() == size;
  }
  if (task == "inflate-library") {
    return snappy::RawUncompress(stored.data(), stored.size(), out.data());
  }
  if (!riffle::parquet::inflate_snappy(stored, out)) return false;
  std::string other;
  return task == "inflate" ||
         (task == "compare" && snappy::Uncompress(stored.data(), stored.size(), &other) &&
          other == out.view());
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: page_codec TASK FILE...");
  std::vector<Page> pages;
  for (const char* path : std::span(argv + 2, argv + argc)) find_pages(path, pages);
  std::vector<riffle::PerWorker<Bytes>> buffers(std::thread::hardware_concurrency());
  std::atomic<size_t> total = 0;
  riffle::parallel_for(buffers.size(), pages.size(), [&](size_t i, riffle::Turn& turn) {
    if (!run(argv[1], pages[i], buffers[turn.worker()])) throw std::runtime_error("a page failed");
    total += pages[i].size;
  });
  std::cout << total << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
