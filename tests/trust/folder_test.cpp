#include "edhs/checksums.hpp"
#include "edhs/files.hpp"
#include "support/scratch.hpp"

namespace edhs {

TEST_CASE("a folder is valid only with exactly the files that were signed") {
    const test::Scratch scratch;
    const SecretKey secret = SecretKey::generate(Scheme::ed25519);
    const KeyFile key{.public_key = secret.public_key(), .secret_key = secret};
    Keyring keys;
    keys.add(trusted_key(key));
    const SignatureChecker checker(std::move(keys));
    for (const char* name : {"a", "b/c", "d"}) scratch.write(name, name);

    const SignedFolder made = sign_folder(FileSigner(key), scratch.folder());
    CHECK((made.files == 3 && made.signature_path == scratch.path("SHA256SUMS.sig")));
    CHECK(verify_folder(checker, scratch.folder()).valid());

    std::filesystem::remove(scratch.path("a"));
    CHECK(!verify_folder(checker, scratch.folder()).valid());
    CHECK(verify_folder(checker, scratch.folder(), {.ignore_missing = true}).valid());

    scratch.write("b/c", "other");
    scratch.write("b/e", "");
    const FolderResult result = verify_folder(checker, scratch.folder());
    std::vector<FileState> states(result.files.size());
    std::ranges::transform(result.files, states.begin(), &FileFinding::state);
    using enum FileState;
    CHECK(states == std::vector{missing, changed, unlisted, unchanged});
    CHECK((result.signature.valid() && !result.valid()));

    scratch.write("SHA256SUMS", "");
    const FolderResult forged = verify_folder(checker, scratch.folder());
    CHECK((forged.files.empty() && !forged.valid()));
}

TEST_CASE("one call finds a file's valid signature beside someone else's") {
    const test::Scratch scratch;
    const SecretKey secret = SecretKey::generate(Scheme::ed25519);
    const KeyFile key{.public_key = secret.public_key(), .secret_key = secret};
    Keyring keys;
    keys.add(trusted_key(key));
    scratch.write("m", "hello");
    CHECK_THAT(test::error_of([&] { return verify_file(keys, scratch.path("m")); }),
               test::contains("no signature"));
    scratch.write("m.sig", "-----BEGIN PGP SIGNATURE-----");
    const FileSigner signer(key, {.format = SignatureFormat::minisign});
    write_file(scratch.path("m" + signer.suffix()), signer.sign(bytes_of("hello")));
    CHECK(verify_file(keys, scratch.path("m"), {}, {.format = SignatureFormat::minisign}).valid());
}

}  // namespace edhs
