# shellcheck shell=bash disable=SC2154 # root and scratch come from scripts/common.sh
# Ways to install, each followed by a use. They run in `scratch`, with no build of the project in
# sight.

# Every package must install this.
notice=$root/core/src/divergence/integrate/joe-kuo-licence.txt

# Makes scratch/clone: a fresh clone of the working tree as it stands, committed or not.
clone_project() {
  local git=(git --git-dir "$scratch/origin" --work-tree "$root")
  git init --quiet --bare "$scratch/origin"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=test -c user.email= commit --quiet --no-gpg-sign --message "The working tree"
  git clone --quiet "$scratch/origin" "$scratch/clone"
}

# Prints the code of README.md's fenced blocks in one language, and fails if there is none.
readme_code() {
  awk -v fence="\`\`\`$1" '/^```/ { inside = $0 == fence; next } inside' "$root/README.md" | grep .
}

# Takes a build folder. The answer is KL(N(0, 1) || N(0, 4)) = log(2) - 3/8.
use_c_library() {
  local prefix
  prefix=$(mktemp -d "$scratch/prefix.XXXXXX")
  quietly cmake --install "$1" --prefix "$prefix"
  quietly cmake -S "$root/tests/install" -B "$prefix/user" "-DCMAKE_PREFIX_PATH=$prefix"
  quietly cmake --build "$prefix/user"
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name gmmkl.pc)") \
    pkg-config --cflags --libs gmmkl)
  "${CC:-cc}" "$root/tests/install/main.c" "${flags[@]}" -o "$prefix/main"
  [[ $("$prefix/user/main") == 0.318147 && $("$prefix/main") == 0.318147 ]] || return 1
  echo "A C program built against the installed library works, by CMake and by pkg-config."
}

# Takes a library, and runs the main job with the gmmkl that is there.
use_r_package() {
  [[ -d $1/gmmkl ]] || return 1
  R_LIBS=$1 Rscript "$root/scripts/main-job.R"
}

# The check's own installation of the tarball is then used.
check_r_tarball() {
  say "R: R CMD build, and R CMD check --as-cran"
  quietly R CMD build clone/r-package
  # The checks that need a network, LaTeX or a package that Debian lacks are off. Outside a UTF-8
  # locale the check asks for en_US, which a bare system lacks.
  _R_CHECK_FORCE_SUGGESTS_=false _R_CHECK_CRAN_INCOMING_REMOTE_=false _R_CHECK_SYSTEM_CLOCK_=false \
    LC_ALL=C.UTF-8 R_PROFILE_USER=$root/tests/install/offline.R \
    quietly R CMD check --as-cran --no-manual gmmkl_*.tar.gz
  Rscript "$root/tests/install/check-log.R" gmmkl.Rcheck/00check.log
  cmp "$notice" gmmkl.Rcheck/gmmkl/COPYRIGHTS
  use_r_package "$scratch/gmmkl.Rcheck"
  say "R: the examples in README.md"
  readme_code r >readme.R
  R_LIBS=$scratch/gmmkl.Rcheck quietly Rscript readme.R
}

check_r_memory() (
  say "R: every entry point under valgrind"
  cd clone/r-package || exit
  R_LIBS=$scratch/gmmkl.Rcheck quietly R --no-echo -f tools/entry-points.R \
    -d 'valgrind --leak-check=full --errors-for-leak-kinds=definite --error-exitcode=1'
)

# As on Windows, where git checks a symbolic link out as a text file. Takes install_git's `build`:
# TRUE needs a pkgbuild that runs bootstrap.R, which Debian 12 lacks.
install_r_without_links() (
  say "R: a clone without symbolic links"
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.symlinks GIT_CONFIG_VALUE_0=false
  git clone --quiet "$scratch/origin" plain
  cd plain || exit
  [[ -f r-package/src/core ]]
  if R CMD build --no-build-vignettes r-package >build.log 2>&1 || ! grep -q bootstrap.R build.log; then
    cat build.log
    echo "R CMD build should have stopped, and named the remedy." >&2
    exit 1
  fi
  mkdir library git-library
  quietly R CMD INSTALL --library=library r-package
  R_LIBS=$PWD/library quietly Rscript -e 'demo("published", "gmmkl")'
  (cd r-package && Rscript bootstrap.R && diff -r src/core ../core)
  say "R: remotes::install_git, without symbolic links"
  R_LIBS=$PWD/git-library quietly Rscript -e 'remotes::install_git(commandArgs(TRUE)[1],
    subdir = "r-package", build = as.logical(commandArgs(TRUE)[2]), dependencies = FALSE,
    git = "external")' "file://$scratch/origin" "$1"
  cd "$scratch" || exit
  use_r_package "$scratch/plain/git-library"
)

# Keeps Octave's local packages apart from the user's.
use_scratch_home() {
  export HOME=$scratch/home XDG_CONFIG_HOME=$scratch/home XDG_DATA_HOME=$scratch/home
  mkdir -p "$HOME"
}

# Needs the files that use_r_package leaves.
install_octave_package() (
  say "Octave: pkg install, and pkg test"
  quietly cmake -S clone -B clone/build -DGMMKL_TESTS=OFF
  quietly cmake --build clone/build --target octave-package
  use_scratch_home
  # A DLL can leave no symbol undefined.
  LDFLAGS="$(mkoctfile -p LDFLAGS) -Wl,--no-undefined" \
    quietly run_octave --eval "pkg install -local $(echo clone/build/gmmkl-octave-*.tar.gz)"
  [[ $(<"$(find "$HOME" -name COPYING)") == *"$(<"$notice")" ]]
  # `pkg test` ends well whatever fails, so its summary decides.
  run_octave --eval "pkg test gmmkl" >pkg-test.log 2>&1
  grep -E '^ +(PASS|FAIL|SKIP)' pkg-test.log
  if ! grep -Eq '^ +PASS +[1-9]' pkg-test.log || ! grep -Eq '^ +FAIL +0$' pkg-test.log; then
    cat pkg-test.log fntests.log
    return 1
  fi
  run_octave --eval "pkg load gmmkl; source ('$root/scripts/main_job.m')"
)

# Needs the installed package, and the io package, which conda-forge's Octave comes without.
run_octave_readme() (
  say "Octave: the examples in README.md"
  use_scratch_home
  readme_code octave >readme.m
  quietly run_octave --eval "set (0, 'defaultfigurevisible', 'off'); source readme.m"
)
