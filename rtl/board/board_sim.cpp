// The Verilated board behind a pseudo-terminal. Every byte crosses the board's UART pins bit by bit.
#include <fcntl.h>
#include <poll.h>
#include <pty.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <string_view>
#include <vector>

#include "Vulx3s_top.h"
#include "verilated_vcd_c.h"

namespace {

constexpr unsigned kClocksPerBit = CLOCKS_PER_BIT;

constexpr const char* kHelp =
    "Usage: board-sim [--wave FILE]\n"
    "\n"
    "Simulates the board, prints the path of its serial port, and serves one client after another\n"
    "until it is ended. SIGUSR1 presses the reset button.\n"
    "\n"
    "  --wave FILE  Write a VCD waveform, which is up to date whenever the board is idle.\n"
    "               It grows by tens of megabytes for each vector.\n"
    "  -h, --help   Print this\n"
    "\n"
    "Example: edhs vectors | edhs replay --port PATH\n";

volatile std::sig_atomic_t button_pressed = 0, ended = 0;

/// The host's end of the two wires.
class HostUart {
public:
    std::deque<std::uint8_t> to_send;
    std::vector<std::uint8_t> received;

    [[nodiscard]] bool idle() const { return to_send.empty() && send_clocks_ == 0 && receive_clocks_ == 0; }

    /// The level to drive in this clock.
    bool drive() {
        if (send_clocks_ == 0) {
            if (to_send.empty()) return true;
            sending_ = 0x200U | unsigned{to_send.front()} << 1;
            to_send.pop_front();
        }
        const bool level = (sending_ >> (send_clocks_ / kClocksPerBit) & 1) != 0;
        send_clocks_ = (send_clocks_ + 1) % (10 * kClocksPerBit);
        return level;
    }

    void sample(bool level) {
        if (receive_clocks_ == 0 && level) return;
        if (receive_clocks_++ % kClocksPerBit != kClocksPerBit / 2) return;
        receiving_ = receiving_ >> 1 | (level ? 0x200U : 0);
        if (receive_clocks_ / kClocksPerBit < 9) return;
        if (level) received.push_back(static_cast<std::uint8_t>(receiving_ >> 1));
        receive_clocks_ = 0;
    }

private:
    unsigned sending_ = 0, send_clocks_ = 0;
    unsigned receiving_ = 0, receive_clocks_ = 0;
};

/// Returns the controlling side, or -1. The other side stays open here too, so that it outlives each client.
int open_terminal() {
    termios raw{};
    cfmakeraw(&raw);
    raw.c_cflag |= CREAD | CLOCAL;
    cfsetspeed(&raw, B115200);
    int controller = -1, port = -1;
    if (openpty(&controller, &port, nullptr, &raw, nullptr) != 0) return -1;
    if (fcntl(controller, F_SETFL, O_NONBLOCK) != 0) return -1;
    return std::puts(ttyname(port)) >= 0 && std::fflush(stdout) == 0 ? controller : -1;
}

void exchange(int terminal, HostUart& uart, bool block) {
    // What nobody reads is lost once the terminal is full, as on a real line.
    if (!uart.received.empty())
        static_cast<void>(write(terminal, uart.received.data(), uart.received.size()) < 0);
    uart.received.clear();
    pollfd readable{terminal, POLLIN, 0};
    // The wait is bounded, for a signal that came just before it.
    if (uart.to_send.size() > 16 || poll(&readable, 1, block ? 500 : 0) <= 0) return;
    std::uint8_t bytes[512];
    const ssize_t count = read(terminal, bytes, sizeof bytes);
    if (count > 0) uart.to_send.insert(uart.to_send.end(), bytes, bytes + count);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string_view option = argc > 1 ? argv[1] : "";
    if (option == "-h" || option == "--help") return std::fputs(kHelp, stdout) < 0 ? 2 : 0;
    const char* wave_path = argc == 3 && option == "--wave" ? argv[2] : nullptr;
    if (argc > 1 && wave_path == nullptr) {
        static_cast<void>(std::fputs(kHelp, stderr));
        return 2;
    }

    Verilated::traceEverOn(wave_path != nullptr);
    Vulx3s_top board;
    VerilatedVcdC wave;
    if (wave_path != nullptr) {
        board.trace(&wave, 99);
        wave.open(wave_path);
        if (!wave.isOpen()) {
            std::perror(wave_path);
            return 2;
        }
    }

    HostUart uart;
    std::uint64_t half_cycles = 0;
    const auto tick = [&](bool line, bool button) {
        board.ftdi_txd = line ? 1 : 0;
        board.btn_fire1 = button ? 1 : 0;
        for (const CData level : {0, 1}) {
            board.clk_25mhz = level;
            board.eval();
            if (wave.isOpen()) wave.dump(half_cycles++);
        }
    };
    for (int i = 0; i < 8; ++i) tick(true, false);  // the power-on reset
    static_cast<void>(std::signal(SIGUSR1, [](int) { button_pressed = 1; }));
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, [](int) { ended = 1; }));

    const int terminal = open_terminal();
    if (terminal < 0) {
        std::perror("cannot make a pseudo-terminal");
        return 1;
    }
    // The clock stops while there is nothing to do: soon after a reply, or long after a request that gets
    // none.
    bool idle = false;
    for (unsigned quiet = 0; ended == 0;) {
        if (button_pressed != 0) {
            button_pressed = 0;
            quiet = 0;
            idle = false;
            for (int i = 0; i < 8; ++i) tick(true, i == 0);
        }
        for (int i = 0; i < 128 && !(idle && uart.idle()); ++i) {
            tick(uart.drive(), false);
            uart.sample(board.ftdi_rxd != 0);
            quiet = uart.idle() ? quiet + 1 : 0;
        }
        const bool serving = (board.led & 1) != 0;
        idle = quiet > (serving ? 1'000'000U : 300U);
        if (idle && wave.isOpen()) wave.flush();
        exchange(terminal, uart, idle);
    }
    wave.close();
}
