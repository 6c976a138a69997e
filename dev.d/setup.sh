# shellcheck shell=bash
# What the commands need, and how it is installed.

build_packages=(g++ cmake ninja-build make bzip2 pkg-config libsodium-dev libssl-dev libgmp-dev libqrencode-dev libpng-dev
    libsqlite3-dev libmicrohttpd-dev nlohmann-json3-dev libxxhash-dev libutfcpp-dev)
test_packages=(catch2 python3-pytest python3-jwt python3-cryptography openssl openssh-client minisign signify-openbsd
    zbar-tools librsvg2-bin parallel valgrind strace time qemu-user git dpkg-dev zsh fish mandoc ccache caddy curl sqlite3)
python_packages=(python3-dev python3-venv)
clang_packages=(clang libclang-rt-dev)

say() { echo "dev: $*" >&2; }

has() { command -v "$1" >/dev/null; }

as_root() { if [[ $EUID -eq 0 ]]; then "$@"; else sudo "$@"; fi; }

# has_header FILE: where the compiler looks, or where Homebrew puts it.
has_header() { echo "#include <$1>" | c++ -I /opt/homebrew/include -E -xc++ - &>/dev/null; }

# lacking PACKAGE: prints Homebrew's name for a package of Debian's if this system lacks it, and fails if there is no
# telling.
lacking() {
    case $1 in
    g++) has c++ || echo gcc ;;
    cmake | make | git) has "$1" || echo "$1" ;;
    pkg-config) has pkg-config || echo pkgconf ;;
    libsodium-dev) pkg-config --exists libsodium || echo libsodium ;;
    libssl-dev) pkg-config --exists 'libcrypto >= 3' || echo openssl@3 ;;
    libgmp-dev) pkg-config --exists gmp || echo gmp ;;
    libqrencode-dev) pkg-config --exists libqrencode || echo qrencode ;;
    libpng-dev) pkg-config --exists libpng || echo libpng ;;
    libsqlite3-dev) pkg-config --exists sqlite3 || echo sqlite ;;
    libmicrohttpd-dev) pkg-config --exists libmicrohttpd || echo libmicrohttpd ;;
    nlohmann-json3-dev) has_header nlohmann/json.hpp || echo nlohmann-json ;;
    libxxhash-dev) has_header xxhash.h || echo xxhash ;;
    libutfcpp-dev) has_header utf8cpp/utf8.h || has_header utf8.h || echo utf8cpp ;;
    ninja-build | bzip2) ;; # It builds without.
    *) return 1 ;;
    esac 2>/dev/null
}

# Where there is no apt, `need` installs nothing.
name_missing() {
    local package name debian='' homebrew='' unknown=''
    for package; do
        if ! name=$(lacking "$package"); then
            unknown+=" $package"
        elif [[ -n $name ]]; then
            debian+=" $package" homebrew+=" $name"
        fi
    done
    [[ -z $unknown ]] || say "there is no apt here, so see to what Debian calls:$unknown"
    [[ -n $debian ]] || return 0
    say "there is no apt here to install what is missing. Debian calls it:$debian"
    say "with Homebrew: brew install$homebrew"
    exit 1
}

need() {
    if ! has apt-get; then
        name_missing "$@"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    say "installing with apt: ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    as_root "${apt[@]}" update >&2 || say "apt could not refresh all of its lists; trying with those it has"
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# The browser's tests and the linters need Node 20.19, and Debian 12 has 18. Its npm then fetches a later one, with an
# npm of its own: Debian's finds its modules only under Debian's Node.
need_node() {
    local pinned=(node@22.24.0 npm@10.9.11) folder=$PWD/build/node
    has npm || need nodejs npm ca-certificates
    printf '20.19\n%s\n' "$(node -p process.versions.node)" | sort -C -t . -k 1,1n -k 2,2n && return
    if [[ $(cat "$folder/pinned" 2>/dev/null) != "${pinned[*]}" ]]; then
        say "this Node is too old; fetching ${pinned[*]} into build/node"
        mkdir -p "$folder"
        npm install --prefix "$folder" --no-audit --no-fund --loglevel=error "${pinned[@]}" >&2
        echo "${pinned[*]}" >"$folder/pinned"
    fi
    PATH=$folder/node_modules/.bin:$PATH
}

need_node_modules() {
    need_node
    [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --ignore-scripts --loglevel=error >&2
}

# Of the tool's libraries, Debian has only libqrencode without an archive. With one, the tool is wholly static.
need_qrencode_archive() {
    has apt-get || return 0
    packaging/libraries build/libraries "$(c++ -dumpmachine)" qrencode ||
        say "going on with the shared libqrencode; the tool will start a little more slowly"
}
