// From a block of rows to their answers.
#pragma once

#include "list/token_reader.hpp"
#include "stream/pipeline.hpp"

namespace edhs::list {

/// What the threads of one run share.
struct Verification {
    const RowReader& reader;
    const VerifyListOptions& options;
    const TrustRule* rule;  ///< Null if any key will do.
    const Root& root;
    const AnswerCallback& callback;
};

class BlockVerifier final : public stream::Worker {
public:
    BlockVerifier(const Verification& run, std::size_t prepared_memory);

    void work(std::span<const Row> rows, stream::Turn& turn) override;

private:
    void add_row(const Row& row);
    void add_token(std::string_view token);
    void add_record(Record record);
    void add_under_own_key(Record& record);
    void add_under_all_keys(Record& record);
    void add_trial(Scheme scheme, Candidates keys, const PublicKey* own_key, const RecordMessage& message);
    void load_if_short(RecordMessage& message);

    const Verification& run_;
    const RecordRules& rules_;
    Fields fields_;
    Trials trials_;
    Arena arena_{std::size_t{1} << 20};
    std::optional<TokenReader> tokens_;

    // Of the present block.
    Time now_;
    std::size_t file_bytes_ = 0;
    std::shared_ptr<std::vector<RecordAnswer>> answers_;  // Steps that wait for their turn share it.
};

}  // namespace edhs::list
