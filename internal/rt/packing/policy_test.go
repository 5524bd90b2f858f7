package packing

import "testing"

// packings returns how often a goroutine is packed in 100 waits of one length, were there a
// collection at every moment.
func packings(waited int64) (n int) {
	var backoff uint8
	for range 100 {
		if waited >= delay(backoff) {
			n++
			backoff = backoffAfter(backoff, waited)
		}
	}
	return n
}

func TestShortSleepsArePackedOnlyOnce(t *testing.T) {
	for seconds, want := range map[int64]int{1: 1, 2: 1, 5: 1, 7: 1, 8: 100, 30: 100} {
		if got := packings(seconds * second); got != want {
			t.Errorf("sleeps of %d s were packed %d times in 100, want %d", seconds, got, want)
		}
	}
}

func TestALongSleepClearsTheLargestBackoff(t *testing.T) {
	largest := backoffAfter(0, longSleep-1)
	if delay(largest) > 9*second || backoffAfter(largest, delay(largest)) != 0 {
		t.Errorf("a ping every ten seconds doesn't clear a backoff of %d", largest)
	}
}

func TestAWaitIsTimedAcrossTheWrapOfTheClock(t *testing.T) {
	defer StopClock()
	for _, c := range []struct {
		began, now tick
		ticks      int64
	}{{100, 130, 30}, {65530, 24, 30}, {101, 100, 0}} {
		clock.now.Store(uint32(c.now))
		if got := waited(&g{presizePacked: State{began: c.began}}); got != c.ticks<<tickShift {
			t.Errorf("%+v: it has waited for %d ns", c, got)
		}
	}
}

func TestASlotHoldsItsFramesAligned(t *testing.T) {
	for used := uintptr(4); used < 1000; used += 4 {
		if slot := slotSize(used); slot%16 != 0 || slot < used+8 || slot >= used+32 {
			t.Errorf("%d bytes get a slot of %d", used, slot)
		}
	}
}

func TestFinalSizes(t *testing.T) {
	for needed, want := range map[uintptr]uintptr{900: 2048, 1023: 2048, 1024: 4096, 5000: 16384, 20000: 65536} {
		if got := finalSize(65536, needed, 2048); got != want {
			t.Errorf("64 KiB with %d needed settles at %d, want %d", needed, got, want)
		}
	}
}
