#include "cli/passphrase.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "base/saved_text.hpp"
#include "edhs/files.hpp"
#include "edhs/text.hpp"
#include "system/descriptors.hpp"

namespace edhs::cli {
namespace {

constexpr std::size_t kPassphraseLimit = 4096;

Secret up_to_newline(Secret text) {
    text.erase(std::ranges::find(text, '\n'), text.end());
    return text;
}

/// The first line without its ending. Spaces are part of a passphrase.
Secret first_line(ByteView saved) {
    Secret line = up_to_newline(decode_text<Secret>(saved));
    if (!line.empty() && line.back() == '\r') line.pop_back();
    return line;
}

/// Turns a terminal's echo off for its lifetime, and back on before a signal ends the process.
class HiddenInput {
public:
    explicit HiddenInput(int terminal) {
        terminal_ = terminal;
        if (tcgetattr(terminal_, &before_) != 0)
            throw system_failure(ErrorKind::passphrase_needed, "read", "the terminal");
        for (std::size_t i = 0; i < std::size(kSignals); ++i) {
            handlers_[i] = std::signal(kSignals[i], restore_and_die);
            if (handlers_[i] == SIG_IGN) static_cast<void>(std::signal(kSignals[i], SIG_IGN));
        }
        termios hidden = before_;
        hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | ECHONL | ICANON;
        tcsetattr(terminal_, TCSANOW, &hidden);
    }
    HiddenInput(const HiddenInput&) = delete;
    HiddenInput& operator=(const HiddenInput&) = delete;
    ~HiddenInput() {
        tcsetattr(terminal_, TCSANOW, &before_);
        for (std::size_t i = 0; i < std::size(kSignals); ++i) {
            static_cast<void>(std::signal(kSignals[i], handlers_[i]));
        }
    }

private:
    static void restore_and_die(int signal) {
        tcsetattr(terminal_, TCSAFLUSH, &before_);  // NOLINT(bugprone-signal-handler): POSIX allows it.
        static_cast<void>(std::signal(signal, SIG_DFL));
        static_cast<void>(std::raise(signal));
    }

    static constexpr int kSignals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    static inline int terminal_;
    static inline termios before_;
    void (*handlers_[std::size(kSignals)])(int);
};

Secret ask_terminal(const std::string& prompt) {
    // A job in the background, or one whose streams are all redirected, would wait for ever.
    const int descriptor = ::open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY);
    InputFile terminal(descriptor, "the terminal");
    if (descriptor < 0 || (isatty(STDIN_FILENO) == 0 && isatty(STDERR_FILENO) == 0)) {
        throw Error(ErrorKind::passphrase_needed,
                    "a passphrase is needed, and there is no terminal to ask on");
    }
    const HiddenInput hidden(descriptor);
    write_all(descriptor, bytes_of(printable(prompt)), terminal.name());
    Secret line(kPassphraseLimit);
    line.resize(terminal.read(line));
    return first_line(line);
}

}  // namespace

void protect_process() {
#ifdef __linux__
    prctl(PR_SET_DUMPABLE, 0);
#endif
}

Secret read_secret_file(const std::string& path, std::size_t limit, std::string_view what) {
    protect_process();
    return InputFile(path).read_secret(limit, what);
}

Secret read_secret_variable(const std::string& name, std::string_view flag) {
    protect_process();
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) {
        // The name is not repeated, in case it is the secret itself.
        throw Error(ErrorKind::bad_argument,
                    "the environment variable that " + std::string(flag) + " names is not set",
                    "export it, and give its name without a $");
    }
    const ByteView bytes = bytes_of(value);
    return {bytes.begin(), bytes.end()};
}

void PassphraseOptions::describe(Usage& usage) {
    usage.add({"--passphrase-file", "FILE", "Take the passphrase from the first line of this file", &file_});
    usage.add({"--passphrase-env", "NAME", "Take it from this environment variable", &variable_});
}

const std::optional<Secret>& PassphraseOptions::from_flags() {
    if (file_ && variable_) {
        throw Error(ErrorKind::bad_argument, "--passphrase-file and --passphrase-env were both given",
                    "give one of them");
    }
    if (value_) return value_;
    if (file_ && *file_ != "-" && access(file_->c_str(), F_OK) != 0) {
        // The name is not repeated, in case it is the passphrase itself.
        throw system_failure(ErrorKind::read, "open", "the file that --passphrase-file names",
                             "give the name of a file");
    }
    if (file_) {
        const Secret saved = read_secret_file(*file_, kPassphraseLimit, "passphrase file");
        value_ = first_line(saved);
        if (Secret exact = up_to_newline(saved); exact != *value_) exact_line_ = std::move(exact);
    }
    if (variable_) value_ = read_secret_variable(*variable_, "--passphrase-env");
    return value_;
}

Secret PassphraseOptions::existing(const std::string& name) {
    return from_flags() ? *value_ : ask_terminal("Passphrase for " + name + ": ");
}

Secret PassphraseOptions::fresh() {
    Secret passphrase = from_flags() ? *value_ : ask_terminal("New passphrase: ");
    if (passphrase.empty())
        throw Error(ErrorKind::bad_argument, "the passphrase is empty", "choose one, or leave out --encrypt");
    if (!value_ && passphrase != ask_terminal("The same again: ")) {
        throw Error(ErrorKind::bad_argument, "the two passphrases differ", "try again");
    }
    return passphrase;
}

void PassphraseOptions::refuse_if_unused(const std::string& why, const std::string& hint) const {
    if ((file_ || variable_) && !value_)
        throw Error(ErrorKind::bad_argument, "a passphrase was given, but " + why, hint);
}

}  // namespace edhs::cli
