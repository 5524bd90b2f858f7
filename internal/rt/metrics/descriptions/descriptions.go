// Package descriptions is added to runtime/metrics, so that All lists presize's metrics.
package descriptions

import _ "unsafe" // for go:linkname

//go:linkname forEachMetric runtime.presizeMetricsForEach
func forEachMetric(visit func(name string, cumulative bool, read func() uint64, description string))

// WithOurs returns a list that is sorted by name, with presize's metrics in their place.
func WithOurs(stock []Description) (all []Description) {
	before := 0
	for before < len(stock) && stock[before].Name < "/presize/" {
		before++
	}
	all = append(all, stock[:before]...)
	forEachMetric(func(name string, cumulative bool, _ func() uint64, description string) {
		all = append(all, Description{Name: name, Description: description, Kind: KindUint64, Cumulative: cumulative})
	})
	return append(all, stock[before:]...)
}
