// Runner runs one scenario of package headroom, and prints its result as JSON. The clock is stopped,
// so the scenario decides how fast it seems to allocate.
package main

import (
	"github.com/presize-dev/presize/e2e/gauge"
	_ "github.com/presize-dev/presize/e2e/headroom"
)

func main() {
	gauge.StopClock()
	gauge.Main()
}
