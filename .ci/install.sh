# Installs what the checks need on Debian, as root. Sourced by .ci/run and .ci/full from the repository root.

tools=${VERIDIC_CI_TOOLS:-$PWD/.tools}

step() { printf '\n== %s (%ss in)\n' "$*" "$SECONDS"; }

apt_install() {
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] && return
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" > /dev/null
}

# Usage: conda_install NAME PACKAGE... Its programs go last on PATH, so that they hide none of the system's.
conda_install() {
    local prefix=$tools/$1
    shift
    [[ -d $prefix/conda-meta ]] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@"
    export PATH=$PATH:$prefix/bin
}

# Runs until the script ends. It is installed outside the checkout, where its own user can read it.
export OPENSEARCH_PREFIX=${OPENSEARCH_PREFIX:-${TMPDIR:-/tmp}/veridic-opensearch-3.5.0}
start_opensearch() {
    local port
    port=$(.venv/bin/python -c 'from loadtests.processes import free_port; print(free_port())')
    opensearch_folder=$(mktemp --directory)
    chmod 755 "$opensearch_folder"
    trap 'scripts/opensearch stop "$opensearch_folder"; rm -rf "$opensearch_folder"' EXIT
    VERIDIC_TEST_OPENSEARCH=$(scripts/opensearch start "$port" "$opensearch_folder")
    export VERIDIC_TEST_OPENSEARCH
}
