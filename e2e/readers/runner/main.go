// Runner runs one scenario of package readers, with the clock stopped.
package main

import (
	"github.com/presize-dev/presize/e2e/gauge"
	_ "github.com/presize-dev/presize/e2e/readers"
)

func main() {
	gauge.StopClock()
	gauge.Main()
}
