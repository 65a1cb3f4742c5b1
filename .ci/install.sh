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
