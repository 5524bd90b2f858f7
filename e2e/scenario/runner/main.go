// Runner runs one scenario, and prints its result as JSON. The clock is stopped, so nothing is
// packed until a scenario moves it.
package main

import (
	"github.com/presize-dev/presize/e2e/gauge"
	_ "github.com/presize-dev/presize/e2e/scenario"
)

func main() {
	gauge.StopClock()
	gauge.Main()
}
