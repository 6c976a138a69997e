// A message as Python gives it: bytes, a path, or a binary stream.
#include <algorithm>

#include "edhs/files.hpp"
#include "python/arguments.hpp"

namespace edhs::python {
namespace {

/// Reads from where the stream stands. It may be used without the GIL, but not made or destroyed.
class Stream final : public Source {
public:
    explicit Stream(nb::handle stream) : stream_(stream) {
        if (nb::hasattr(stream, "seekable") && nb::bool_(stream.attr("seekable")()))
            start_ = stream.attr("tell")();
    }

    std::size_t read(std::span<std::uint8_t> buffer) override {
        const nb::gil_scoped_acquire held;
        const nb::object piece = stream_.attr("read")(buffer.size());
        Arguments arguments;
        const ByteView bytes = arguments.bytes(piece, "what a stream reads");
        if (bytes.size() > buffer.size()) throw Error(ErrorKind::read, "the stream read more than was asked");
        std::ranges::copy(bytes, buffer.begin());
        return bytes.size();
    }

    bool rewind() override {
        if (!start_.is_valid()) return false;
        const nb::gil_scoped_acquire held;
        stream_.attr("seek")(start_);
        return true;
    }

private:
    nb::handle stream_;
    nb::object start_;
};

}  // namespace

Message Arguments::message(nb::handle message) {
    if (PyObject_CheckBuffer(message.ptr()) != 0) return bytes(message, "the message");
    if (const Name path = path_in(message))
        return *sources_.emplace_front(std::make_unique<InputFile>(*path));
    if (!nb::hasattr(message, "read")) return bytes(message, "the message");
    return *sources_.emplace_front(std::make_unique<Stream>(message));
}

}  // namespace edhs::python
