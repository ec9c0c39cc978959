#!/usr/bin/env bash
# peers.sh FOLDER: takes the sources of the benchmarks' peers from Debian, and builds GEOS for this processor.
# CMakeLists.txt builds the others. Triangle is a peer only: its licence is not free.
set -euo pipefail
folder=$1
[[ -e $folder/installed/lib/libgeos_c.so ]] && exit

# fetch RELEASE PACKAGE: unpacks the makers' own archive. The machine's package lists are left as they are.
fetch() {
    local mirror apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/lists" -o "APT::Sandbox::User=$(id -un)")
    # shellcheck disable=SC2016 # apt fills this in
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main non-free" >sources.list
    mkdir -p lists/partial "$2"
    "${apt[@]}" update
    "${apt[@]}" source --download-only "$2"
    tar --extract --file "$2"_*.orig.tar.* --directory "$2" --strip-components 1
}

rm -rf "$folder"
mkdir -p "$folder"
cd "$folder"
fetch bookworm box2d
fetch bookworm triangle
fetch trixie geos
flags='-O3 -march=native'
cmake -S geos -B geos/build -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF \
    -DBUILD_GEOSOP=OFF -DCMAKE_C_FLAGS="$flags" -DCMAKE_CXX_FLAGS="$flags" \
    -DCMAKE_INSTALL_PREFIX="$PWD/installed" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_INSTALL_RPATH="$PWD/installed/lib"
cmake --build geos/build --target install
