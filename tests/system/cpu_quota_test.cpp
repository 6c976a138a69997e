#include "system/cpu_quota.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "support/catch.hpp"

namespace edhs {
namespace {

/// The quota on a system that has only these files.
std::optional<unsigned> quota_with(std::initializer_list<std::pair<const char*, const char*>> files) {
    std::string root = std::filesystem::temp_directory_path() / "edhs-quota-XXXXXX";
    REQUIRE(mkdtemp(root.data()) != nullptr);
    for (const auto& [name, text] : files) {
        const std::filesystem::path path = root + name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path) << text;
    }
    const std::optional<unsigned> quota = cpu_quota(root);
    std::filesystem::remove_all(root);
    return quota;
}

TEST_CASE("the least quota on the way up counts, rounded up") {
    CHECK(quota_with({{"/proc/self/cgroup", "0::/a/b:c\n"},
                      {"/sys/fs/cgroup/a/b:c/cpu.max", "max 100000\n"},
                      {"/sys/fs/cgroup/a/cpu.max", "250000 100000\n"},
                      {"/sys/fs/cgroup/cpu.max", "800000 100000\n"}}) == 3U);
    CHECK(quota_with({{"/proc/self/cgroup", "0::/\n"}, {"/sys/fs/cgroup/cpu.max", "5000 100000\n"}}) == 1U);
}

TEST_CASE("a container under version 1 finds its quota at the top") {
    CHECK(quota_with({{"/proc/self/cgroup", "5:cpuset:/docker/1\n4:cpu,cpuacct:/docker/1\n0::/\n"},
                      {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
                      {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}) == 2U);
}

TEST_CASE("there may be no quota") {
    CHECK_FALSE(quota_with({}));
    CHECK_FALSE(quota_with({{"/proc/self/cgroup", "4:cpu:/\n"},
                            {"/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                            {"/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}));
}

}  // namespace
}  // namespace edhs
