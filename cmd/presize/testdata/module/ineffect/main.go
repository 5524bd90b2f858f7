// Ineffect prints the settings in effect.
package main

import (
	"runtime/metrics"
	"strings"
)

func main() {
	for _, metric := range metrics.All() {
		if _, settings, found := strings.Cut(metric.Description, "Settings: "); found {
			println(settings)
		}
	}
}
