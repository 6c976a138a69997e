#include "device/serial_port.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>

namespace edhs::device {
namespace {

constexpr const char* kPortHint =
    "name the board's port, such as /dev/ttyUSB0, or the path that the simulated board prints";

int open_port(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0) return descriptor;
    throw system_failure("open", path,
                         errno == EACCES ? "join the group that owns it, often dialout" : kPortHint);
}

}  // namespace

SerialPort::SerialPort(const std::string& path) : file_(open_port(path), path) {
    const int port = file_.descriptor();
    termios settings{};
    if (tcgetattr(port, &settings) != 0) throw Error(path + " is not a serial port", kPortHint);
    if (flock(port, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error(path + " is in use by another program", "wait for that one to end");
    }
    cfmakeraw(&settings);
    settings.c_iflag &= ~tcflag_t{IXOFF};
    settings.c_cflag = (settings.c_cflag & ~tcflag_t{CSTOPB | CRTSCTS}) | CLOCAL | CREAD;
    if (cfsetspeed(&settings, B115200) != 0 || tcsetattr(port, TCSANOW, &settings) != 0 ||
        tcflush(port, TCIOFLUSH) != 0) {
        throw system_failure("set up", path);
    }
}

bool SerialPort::write(ByteView bytes, Deadline deadline) {
    while (!bytes.empty() && wait(POLLOUT, deadline)) {
        bytes = bytes.subspan(transferred(::write(file_.descriptor(), bytes.data(), bytes.size())));
    }
    return bytes.empty();
}

std::size_t SerialPort::read(std::span<std::uint8_t> buffer, Deadline deadline) {
    std::size_t size = 0;
    while (size == 0 && wait(POLLIN, deadline))
        size = transferred(::read(file_.descriptor(), buffer.data(), buffer.size()));
    return size;
}

bool SerialPort::wait(short event, Deadline deadline) const {
    for (;;) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(deadline - Deadline::clock::now()).count();
        if (left <= 0) return false;
        pollfd port{file_.descriptor(), event, 0};
        if (poll(&port, 1, static_cast<int>(left)) > 0) return true;
    }
}

std::size_t SerialPort::transferred(ssize_t count) const {
    if (count > 0) return static_cast<std::size_t>(count);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    throw Error(name() + " was disconnected",
                "check the cable, or that the simulated board is still running");
}

}  // namespace edhs::device
