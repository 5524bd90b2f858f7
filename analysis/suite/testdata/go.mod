module example.test/fixtures

go 1.24

require (
	github.com/presize-dev/presize/pool v0.0.0
)

replace github.com/presize-dev/presize/pool => ../../../pool
