#include "bench/machine.hpp"

#include <bit>
#include <cstdlib>

#include "edhs/files.hpp"
#include "system/threads.hpp"

namespace edhs::bench {
namespace {

/// The start of a file that the kernel provides, or nothing.
std::string kernel_text(const std::string& path) {
    try {
        Bytes start(4096);
        start.resize(InputFile(path).read(start));
        return std::string(text_of(start));
    } catch (const Error&) {
        return {};
    }
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::uint64_t leading_number(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

/// The value on the line "NAME : VALUE".
std::string cpuinfo_field(const std::string& cpuinfo, std::string_view name) {
    const std::size_t colon = cpuinfo.find(": ", cpuinfo.find(name));
    return colon == std::string::npos ? "" : first_line(cpuinfo.substr(colon + 2));
}

/// The bits set in a mask such as "00000000,00000003".
std::uint64_t cpus_in(const std::string& mask) {
    std::uint64_t count = 0;
    for (const char digit : mask) {
        const std::size_t value = std::string_view("0123456789abcdef").find(digit);
        if (value != std::string_view::npos) count += static_cast<unsigned>(std::popcount(value));
    }
    return count;
}

}  // namespace

Machine this_machine() {
    const std::string cpuinfo = kernel_text("/proc/cpuinfo");
    const std::string cpu0 = "/sys/devices/system/cpu/cpu0/";
    const std::string model = cpuinfo_field(cpuinfo, "model name");
    const std::string governor = first_line(kernel_text(cpu0 + "cpufreq/scaling_governor"));
    Machine machine{model.empty() ? "unknown" : model,
                    leading_number(cpuinfo_field(cpuinfo, "cpu MHz")),
                    available_cores(),
                    !governor.empty() && governor != "performance",
                    {}};
    for (int index = 0;; ++index) {
        const std::string folder = cpu0 + "cache/index" + std::to_string(index) + "/";
        const std::string type = first_line(kernel_text(folder + "type"));
        if (type.empty()) return machine;
        machine.caches.push_back({type, leading_number(kernel_text(folder + "level")),
                                  1024 * leading_number(kernel_text(folder + "size")),
                                  cpus_in(kernel_text(folder + "shared_cpu_map"))});
    }
}

}  // namespace edhs::bench
