// The arguments of the calls that take many signatures.
#pragma once

#include "edhs/batch.hpp"
#include "python/arguments.hpp"

namespace edhs::python {

class Batch {
public:
    /// Throws `Error` unless there are as many of each.
    Batch(nb::handle keys, nb::handle signatures, nb::handle messages)
        : signatures_(items_of(signatures, "the signatures")),
          messages_(items_of(messages, "the messages")),
          keys_(keys_of(keys, size())) {
        if (keys_.size() == size() && messages_.size() == size()) return;
        throw Error(ErrorKind::bad_argument, "there are " + std::to_string(keys_.size()) + " keys, " +
                                                 std::to_string(size()) + " signatures and " +
                                                 std::to_string(messages_.size()) + " messages");
    }

    [[nodiscard]] std::size_t size() const { return signatures_.size(); }
    [[nodiscard]] nb::handle key(std::size_t i) const { return item(keys_, i); }

    /// Nothing if the item is malformed, or `check(entry)` throws `Error` for it.
    template <class Check>
    std::optional<BatchEntry> entry(std::size_t i, const Domain& domain, Arguments& arguments,
                                    Check check) const {
        const ByteView signature = arguments.bytes(item(signatures_, i), "a signature");
        const ByteView message = arguments.bytes(item(messages_, i), "a message");
        try {
            const BatchEntry entry{arguments.key(key(i)), signature, message, domain};
            check_domain(entry.key.scheme(), domain);
            check(entry);
            return entry;
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::wrong_protocol) throw;  // The caller's mistake, not the data's.
            return std::nullopt;
        }
    }

private:
    static nb::handle item(const nb::tuple& items, std::size_t i) {
        return PyTuple_GetItem(items.ptr(), static_cast<Py_ssize_t>(i));
    }

    nb::tuple signatures_, messages_, keys_;
};

}  // namespace edhs::python
