#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <new>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "edhs/backend.hpp"

namespace {

void prepare_process() {
    // A closed pipe or a file size limit is then a failed write like any other: reported, with status 2.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

    const rlimit no_core_dumps{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_dumps);

    // A closed standard stream would hand its number to the next file opened. Hold the number with a
    // descriptor of the wrong direction, so that using the stream still fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

}  // namespace

int main(int argc, char** argv) {
    using namespace edhs;
    prepare_process();
    try {
        active_backend();  // A bad EDHS_BACKEND is an error for every command.
        return static_cast<int>(cli::parse_and_run(argc, argv));
    } catch (const Error& error) {
        cli::report(error);
    } catch (const std::bad_alloc&) {
        cli::report(Error("out of memory"));
    } catch (const std::exception& error) {
        cli::report(Error(error.what()));
    }
    return static_cast<int>(cli::Exit::error);
}
