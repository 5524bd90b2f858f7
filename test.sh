#!/bin/sh
# Runs the tests of every module. Arguments go to go test, such as -short.
set -e
cd "$(dirname "$0")"
# The tests build presize themselves, so go's test cache can't tell when they are
# stale. One package at a time, they compile each variant of the runtime once.
for module in . pool bench browsertest; do
	go test -C "$module" -count=1 -p 1 -timeout 30m "$@" ./...
done
go test -C pool -count=1 -tags pooldebug "$@" ./...
if [ "$(go env CGO_ENABLED)" = 1 ]; then
	go test -C pool -count=1 -race "$@" ./...
fi
