module github.com/presize-dev/presize/pool

go 1.24
