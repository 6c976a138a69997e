#include "cli/passphrase.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <cstdlib>

#include "base/input_file.hpp"
#include "base/output_file.hpp"
#include "format/scan.hpp"

namespace edhs::cli {
namespace {

constexpr std::size_t kPassphraseLimit = 4096;
constexpr const char* kPassphraseFlags = "pass --passphrase-file FILE or --passphrase-env NAME";

/// The first line without its ending. Spaces are part of a passphrase.
Secret first_line(ByteView saved) {
    auto text = as_utf8<Secret>(saved);
    text.resize(std::min(text.size(), find_marker(text_of(text), "\n")));
    if (!text.empty() && text.back() == '\r') text.pop_back();
    return text;
}

/// Turns a terminal's echo off for its lifetime, and back on before a signal ends the process.
class HiddenInput {
public:
    explicit HiddenInput(int terminal) {
        terminal_ = terminal;
        if (tcgetattr(terminal_, &before_) != 0)
            throw system_failure("read", "the terminal", kPassphraseFlags);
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
    const int descriptor = open("/dev/tty", O_RDWR | O_CLOEXEC | O_NOCTTY);
    InputFile terminal(descriptor, "the terminal");
    if (descriptor < 0 || (isatty(STDIN_FILENO) == 0 && isatty(STDERR_FILENO) == 0)) {
        throw Error("a passphrase is needed, and there is no terminal to ask on", kPassphraseFlags);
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
        throw Error("the environment variable that " + std::string(flag) + " names is not set",
                    "export it, and give its name without a $");
    }
    return joined<Secret>({bytes_of(value)});
}

void PassphraseOptions::describe(Usage& usage) {
    usage.add({"--passphrase-file", "FILE", "Take the passphrase from the first line of this file", &file_});
    usage.add({"--passphrase-env", "NAME", "Take it from this environment variable", &variable_});
}

const std::optional<Secret>& PassphraseOptions::from_flags() {
    if (file_ && variable_) {
        throw Error("--passphrase-file and --passphrase-env were both given", "give one of them");
    }
    if (value_) return value_;
    if (file_ && *file_ != "-" && access(file_->c_str(), F_OK) != 0) {
        // The name is not repeated, in case it is the passphrase itself.
        throw system_failure("open", "the file that --passphrase-file names", "give the name of a file");
    }
    if (file_) value_ = first_line(read_secret_file(*file_, kPassphraseLimit, "passphrase file"));
    if (variable_) value_ = read_secret_variable(*variable_, "--passphrase-env");
    return value_;
}

Secret PassphraseOptions::existing(const std::string& name) {
    return from_flags() ? *value_ : ask_terminal("Passphrase for " + name + ": ");
}

Secret PassphraseOptions::fresh() {
    Secret passphrase = from_flags() ? *value_ : ask_terminal("New passphrase: ");
    if (passphrase.empty()) throw Error("the passphrase is empty", "choose one, or leave out --encrypt");
    if (!value_ && !same_bytes(passphrase, ask_terminal("The same again: "))) {
        throw Error("the two passphrases differ", "try again");
    }
    return passphrase;
}

void PassphraseOptions::refuse_if_unused(const std::string& why, const std::string& hint) const {
    if ((file_ || variable_) && !value_) throw Error("a passphrase was given, but " + why, hint);
}

}  // namespace edhs::cli
