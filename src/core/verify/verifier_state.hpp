// What a scheme implements to stand behind `Verifier`.
#pragma once

#include "edhs/verify.hpp"

namespace edhs {

class Verifier::State {
public:
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    virtual ~State() = default;

    virtual void update(ByteView piece) = 0;
    /// Called at most once.
    virtual Verdict finish() = 0;
};

struct VerifierAccess {
    /// Takes the state, which finishes the verifier; throws `Error` if it is finished already.
    static std::unique_ptr<Verifier::State> release(Verifier& verifier);
};

}  // namespace edhs
