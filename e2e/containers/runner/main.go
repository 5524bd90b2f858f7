// Runner runs one scenario of package containers, and prints its result as JSON.
package main

import (
	_ "github.com/presize-dev/presize/e2e/containers"
	"github.com/presize-dev/presize/e2e/gauge"
)

func main() {
	gauge.Main()
}
