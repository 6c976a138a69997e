// generate_tables write|check DIR: writes the tables into DIR, or compares them with those that are there.
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "tables/generator/generator.hpp"

namespace edhs::generator {
namespace {

constexpr struct {
    const char* file;
    Words (*generate)();
} kTables[] = {
    {"ed25519_odd.bin", ed25519_odd},       {"ed25519_comb.bin", ed25519_comb},
    {"search_filter.bin", search_filter},   {"search_index.bin", search_index},
    {"search_offsets.bin", search_offsets}, {"ed448_odd.bin", ed448_odd},
};

bool write_table(const std::string& path, const std::string& bytes) {
    std::ofstream file(path, std::ios::binary);
    return (file << bytes).flush().good();
}

bool check_table(const std::string& path, const std::string& bytes) {
    std::ostringstream found;
    found << std::ifstream(path, std::ios::binary).rdbuf();
    return found.str() == bytes;
}

}  // namespace
}  // namespace edhs::generator

int main(int argc, char** argv) {
    using namespace edhs::generator;
    const std::string action = argc == 3 ? argv[1] : "";
    if (action != "write" && action != "check") {
        std::cerr << "usage: generate_tables write|check DIR\n";
        return 2;
    }
    int status = 0;
    for (const auto& table : kTables) {
        const Words words = table.generate();
        const std::string bytes(reinterpret_cast<const char*>(words.data()), 8 * words.size());
        const std::string path = std::string(argv[2]) + "/" + table.file;
        const bool done = action == "write" ? write_table(path, bytes) : check_table(path, bytes);
        std::cout << path << (done ? ": ok\n" : ": FAILED\n");
        if (!done) status = 1;
    }
    return status;
}
