// What a program does before and after its command.
#include <fcntl.h>
#include <gmp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/backend.hpp"
#include "system/platform.hpp"

namespace edhs::cli {
namespace {

/// Allocates nothing, and so can be called from anywhere.
[[noreturn]] void exit_out_of_memory() {
    constexpr std::string_view kText = "edhs: error: out of memory\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kText.data(), kText.size());
    _exit(static_cast<int>(Exit::error));
}

/// Running out of memory is status 2 even where no exception can carry it: GMP would abort, and so would the
/// runtime, on a thread or in a destructor.
void handle_lack_of_memory() {
    static constexpr auto resize = [](void* memory, std::size_t, std::size_t size) {
        void* resized = std::realloc(memory, size);
        if (resized == nullptr) exit_out_of_memory();
        return resized;
    };
    mp_set_memory_functions([](std::size_t size) { return resize(nullptr, 0, size); }, resize, nullptr);

    static const std::terminate_handler usual = std::set_terminate([] {
        const bool lacks_memory = errno == ENOMEM;  // For the exception itself, if there is none.
        try {
            if (std::current_exception()) throw;
            if (lacks_memory) exit_out_of_memory();
        } catch (const std::bad_alloc&) {
            exit_out_of_memory();
        } catch (...) {
            usual();
        }
        usual();
    });
}

void prepare_process() {
    // A closed pipe or a file size limit is then a failed write like any other: reported, with status 2.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

    // Each block of a list frees what the next one needs. Having the system clear it anew costs a tenth of
    // the run.
    keep_freed_memory();

    const rlimit no_core_dumps{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_dumps);

    // A closed standard stream would hand its number to the next file opened. Hold the number with a
    // descriptor of the wrong direction, so that using the stream still fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

}  // namespace

int run_program(int argc, const char* const* argv, Exit (*run)(Words)) {
    prepare_process();
    handle_lack_of_memory();
    try {
        active_backend();  // A bad EDHS_BACKEND is an error for every command.
        return static_cast<int>(run(Words(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0)));
    } catch (const Error& error) {
        report(error);
    } catch (const std::bad_alloc&) {
        exit_out_of_memory();
    } catch (const std::exception& error) {
        report(Error(ErrorKind::internal, error.what()));
    }
    return static_cast<int>(Exit::error);
}

}  // namespace edhs::cli
