#include "edhs/verify_list.hpp"

#include "base/domain.hpp"
#include "list/block_verifier.hpp"
#include "stream/shard.hpp"
#include "system/threads.hpp"
#include "verify/sums.hpp"

namespace edhs {
namespace list {
namespace {

/// For the tables of keys that recur, in all threads together.
constexpr std::size_t kPreparedMemory = std::size_t{64} << 20;

/// The rule of the trusted keys, or none if any key will do.
std::optional<TrustRule> rule_for(const RecordRules& rules) {
    const bool has_keys = rules.keys != nullptr && !rules.keys->empty();
    if (has_keys && rules.any_key)
        throw Error(ErrorKind::bad_argument, "trusted keys were given, and also leave to trust any key",
                    "choose one");
    if (has_keys) return TrustRule(*rules.keys, Protocol::bare, rules.signature_format);
    if (rules.any_key) return std::nullopt;
    throw Error(ErrorKind::bad_argument,
                "no public key was given, and anyone can sign a list under a key of their own")
        .with(Remedy::give_public_key);
}

stream::PipelineOptions pipeline_for(const VerifyListOptions& options, const TrustRule* rule) {
    const bool has_many_keys = rule != nullptr && rule->size() > 16;
    const bool has_slow_rows = options.root || options.rules.max_bits > 0 || has_many_keys;
    const bool sums = ed25519::is_cofactored(options.batch.policy) && !has_slow_rows &&
                      options.rules.scheme.value_or(Scheme::ed25519) == Scheme::ed25519;
    return {options.threads, has_slow_rows, sums ? ed25519::kLargestBatch : kMostBlockRows};
}

}  // namespace
}  // namespace list

std::string_view name(RecordStatus status) noexcept {
    return status == RecordStatus::valid     ? "valid"
           : status == RecordStatus::invalid ? "invalid"
                                             : "malformed";
}

ListSummary verify_list(const ListInput& input, const VerifyListOptions& options,
                        const AnswerCallback& answer) {
    using namespace list;
    const RecordRules& rules = options.rules;
    const std::optional<TrustRule> rule = rule_for(rules);
    check_options(rule ? rule->leading_scheme() : rules.scheme.value_or(Scheme::ed25519),
                  {pinned_domain(rules), options.batch.policy});
    if (rules.signature_format) require_text_encoding(*rules.signature_format);
    const Root root(options.root);
    RowReader reader(input, options.shape, rule ? Needs::signature : Needs::signature_and_key,
                     options.answer_each_record ? OnFault::answer_each_row : OnFault::stop);
    stream::ShardRows rows(reader, reader.text(), options.shard);

    const Verification run{reader, options, rule ? &*rule : nullptr, root, answer};
    stream::run_pipeline(rows, pipeline_for(options, run.rule), [&] {
        return std::make_unique<BlockVerifier>(run, kPreparedMemory / affordable_threads(options.threads));
    });
    return rows.with_bounds(reader.summary());
}

}  // namespace edhs
