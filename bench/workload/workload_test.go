package main

import "testing"

// Each workload checks its own results.
func TestWorkloads(t *testing.T) {
	for name, work := range workloads {
		if err := work(32); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
