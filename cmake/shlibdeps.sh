#!/bin/sh
# dpkg-shlibdeps for CPack, less the library that the package only recommends.
exec dpkg-shlibdeps "-x@TRIGON_GDAL_PACKAGE@" "$@"
