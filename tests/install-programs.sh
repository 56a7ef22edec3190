#!/bin/sh
# Installs the programs that some tests drive, where they are missing and Debian's packages may be
# installed. Elsewhere those tests skip, and say why.
set -u
here=$(dirname "$0")
has() { command -v "$1" >/dev/null 2>&1; }

missing=
has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || missing="$missing postgresql"
has chromium-headless-shell || has chromium || has chromium-browser || missing="$missing chromium"
has node || missing="$missing nodejs"
has npm || missing="$missing npm"
has soffice || missing="$missing libreoffice-calc"
has git || missing="$missing git"

# The browser tests run faster in Chromium's headless shell, which not every release of Debian has.
prefer_shell() {
    if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
        missing=$(echo "$missing" | sed 's/chromium/chromium-headless-shell/')
    fi
}

if [ -n "$missing" ]; then
    as_root="env DEBIAN_FRONTEND=noninteractive"
    [ "$(id -u)" = 0 ] || as_root="sudo -n $as_root"
    echo "Installing$missing"
    # shellcheck disable=SC2086
    { has apt-get && $as_root apt-get update -qq && prefer_shell &&
        $as_root apt-get install -y -qq $missing >/dev/null; } ||
        echo "Could not install$missing. The tests that need them will skip."
fi

if has npm && ! npm ls --prefix "$here" >/dev/null 2>&1; then
    npm install --prefix "$here" --no-package-lock --no-audit --no-fund --ignore-scripts --silent ||
        echo "Could not install axe-core and boardgame.io. The tests that need them will skip."
fi
