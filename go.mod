module github.com/presize-dev/presize

go 1.26
