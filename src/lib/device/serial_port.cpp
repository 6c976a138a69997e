#include "device/serial_port.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "system/descriptors.hpp"

namespace edhs::device {
namespace {

constexpr const char* kPortHint =
    "name the board's port, such as /dev/ttyUSB0, or the path that the simulated board prints";

constexpr std::pair<std::uint32_t, speed_t> kSpeeds[] = {
    {9'600, B9600},        {19'200, B19200},      {38'400, B38400},      {57'600, B57600},
    {115'200, B115200},    {230'400, B230400},
#ifdef B4000000
    {460'800, B460800},    {500'000, B500000},    {921'600, B921600},    {1'000'000, B1000000},
    {1'500'000, B1500000}, {2'000'000, B2000000}, {3'000'000, B3000000}, {4'000'000, B4000000},
#endif
};

speed_t speed_of(std::uint32_t baud) {
    std::string known;
    for (const auto& [rate, speed] : kSpeeds) {
        if (rate == baud) return speed;
        known += (known.empty() ? "" : ", ") + std::to_string(rate);
    }
    throw Error(ErrorKind::unsupported, std::to_string(baud) + " baud is no standard rate",
                "use one of " + known);
}

int open_port(const std::string& path) {
    const int descriptor = open(path.c_str(), O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0) return descriptor;
    throw system_failure(ErrorKind::read, "open", path,
                         errno == EACCES ? "join the group that owns it, often dialout" : kPortHint);
}

}  // namespace

SerialPort::SerialPort(const std::string& path, std::uint32_t baud) : file_(open_port(path), path) {
    const speed_t speed = speed_of(baud);
    const int port = file_.descriptor();
    termios settings{};
    if (tcgetattr(port, &settings) != 0)
        throw Error(ErrorKind::bad_argument, path + " is not a serial port", kPortHint);
    if (flock(port, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw Error(ErrorKind::read, path + " is in use by another program", "wait for that one to end");
    }
    cfmakeraw(&settings);
    settings.c_iflag &= ~tcflag_t{IXOFF};
    settings.c_cflag = (settings.c_cflag & ~tcflag_t{CSTOPB | CRTSCTS}) | CLOCAL | CREAD;
    if (cfsetspeed(&settings, speed) != 0 || tcsetattr(port, TCSANOW, &settings) != 0 ||
        tcflush(port, TCIOFLUSH) != 0) {
        throw system_failure(ErrorKind::read, "set up", path);
    }
    // tcsetattr succeeds if any one setting took.
    if (tcgetattr(port, &settings) != 0 || cfgetospeed(&settings) != speed) {
        throw Error(ErrorKind::unsupported, path + " cannot run at " + std::to_string(baud) + " baud");
    }
}

bool SerialPort::write(ByteView bytes, Deadline deadline) {
    while (!bytes.empty() && wait(POLLOUT, deadline)) {
        bytes = bytes.subspan(
            transferred(::write(file_.descriptor(), bytes.data(), bytes.size()), ErrorKind::write));
    }
    return bytes.empty();
}

std::size_t SerialPort::read(std::span<std::uint8_t> buffer, Deadline deadline) {
    std::size_t size = 0;
    while (size == 0 && wait(POLLIN, deadline))
        size = transferred(::read(file_.descriptor(), buffer.data(), buffer.size()), ErrorKind::read);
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

std::size_t SerialPort::transferred(ssize_t count, ErrorKind kind) const {
    if (count > 0) return static_cast<std::size_t>(count);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
    throw Error(kind, name() + " was disconnected",
                "check the cable, or that the simulated board is still running");
}

}  // namespace edhs::device
