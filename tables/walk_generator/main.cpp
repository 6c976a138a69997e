// generate_walks DIR DEPTH [THREADS]: writes DIR/walks_DEPTH.bin, which is the same on every machine.
//
// It may be stopped at any time. Every few seconds it saves the ends that it has in DIR/walks_DEPTH.partial,
// and the same command goes on from there.
#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

#include "tables/walk_generator/stored_walks.hpp"

namespace edhs::generator {
namespace {

namespace fs = std::filesystem;

/// No walk ends at the identity.
constexpr Units kNotTaken = 0;
constexpr std::chrono::seconds kSaveEvery{2};

void replace_file(const fs::path& path, std::span<const std::byte> bytes) {
    const fs::path draft = fs::path(path) += ".new";
    std::ofstream file(draft, std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
    if (!file) throw std::runtime_error("cannot write " + draft.string());
    fs::rename(draft, path);
}

std::vector<Units> saved_ends(const WalkPlan& plan, const fs::path& path) {
    std::vector<Units> ends(plan.walks, kNotTaken);
    if (!fs::exists(path)) return ends;
    const std::size_t size = ends.size() * sizeof(Units);
    std::ifstream file(path, std::ios::binary);
    if (fs::file_size(path) != size ||
        !file.read(reinterpret_cast<char*>(ends.data()), static_cast<std::streamsize>(size))) {
        throw std::runtime_error(path.string() + " is damaged; remove it to start again");
    }
    return ends;
}

void generate(const WalkPlan& plan, const fs::path& folder, unsigned threads) {
    const fs::path table = folder / ("walks_" + std::to_string(plan.depth) + ".bin");
    const fs::path partial = fs::path(table).replace_extension("partial");
    std::vector<Units> ends = saved_ends(plan, partial);
    std::mutex mutex;
    std::uint32_t cursor = 0;

    const auto save = [&] {
        const std::lock_guard lock(mutex);
        replace_file(partial, std::as_bytes(std::span(ends)));
        std::cerr << '\r' << table.string() << ": " << plan.walks - std::ranges::count(ends, kNotTaken)
                  << " of " << plan.walks << " walks" << std::flush;
    };
    const auto next = [&]() -> std::optional<std::uint32_t> {
        const std::lock_guard lock(mutex);
        while (cursor < plan.walks && ends[cursor] != kNotTaken) ++cursor;
        return cursor < plan.walks ? std::optional(cursor++) : std::nullopt;
    };
    const auto arrive = [&](std::uint32_t number, Units end) {
        const std::lock_guard lock(mutex);
        ends[number] = end;
    };

    save();
    std::vector<std::future<void>> workers(threads);
    for (std::future<void>& worker : workers)
        worker = std::async(std::launch::async, [&] { take_walks(plan, Herd::kMaxSize, next, arrive); });
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(kSaveEvery) == std::future_status::timeout) save();
        worker.get();
    }
    save();
    const std::vector<Word> words = table_of(plan, ends);
    replace_file(table, std::as_bytes(std::span(words)));
    fs::remove(partial);
    std::cerr << ", " << words.size() - WalkPlan::kDirectoryWords << " entries\n";
}

}  // namespace
}  // namespace edhs::generator

int main(int argc, char** argv) try {
    const int threads =
        argc == 4 ? std::atoi(argv[3]) : std::max(static_cast<int>(std::thread::hardware_concurrency()), 1);
    for (const edhs::ed25519::WalkPlan& plan : edhs::ed25519::kWalkPlans) {
        if (argc < 3 || argc > 4 || threads < 1 || argv[2] != std::to_string(plan.depth)) continue;
        edhs::generator::generate(plan, argv[1], static_cast<unsigned>(threads));
        return 0;
    }
    std::cerr << "usage: generate_walks DIR 48|56|64 [THREADS]\n";
    return 2;
} catch (const std::exception& error) {
    std::cerr << "\ngenerate_walks: " << error.what() << '\n';
    return 1;
}
