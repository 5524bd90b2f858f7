package dangling

import (
	"testing"
	"unsafe"
)

// moved returns what a pointer on gp's stack becomes when that moves to another of a size, with a given top.
func moved(gp *g, pointer, hi, size uintptr) uintptr {
	enabled = true
	info := adjustinfo{old: gp.stack, delta: hi - gp.stack.hi, presizeMove: Moving(gp, size)}
	if info.presizeMove.IsOutOfReach(pointer) {
		Adjust(&info, unsafe.Pointer(&pointer), pointer)
	} else if gp.stack.lo <= pointer && pointer < gp.stack.hi {
		pointer += info.delta
	}
	gp.stack = stack{hi - size, hi}
	return pointer
}

// These are far from static data, and from each other, on 32 bits too.
const first, second, third = 0x5000_0000, 0x6000_0000, 0x7000_0000

func TestAPointerKeepsItsDepthThroughAStackThatIsTooSmall(t *testing.T) {
	const large, small = 1 << 20, 512
	for _, depth := range []uintptr{1, small, small + 1, 4096, deepest - 1} {
		gp := &g{stack: stack{first - large, first}}
		meanwhile := moved(gp, first-depth, second, small)
		if isStatic := meanwhile-firstPlaceholder() <= deepest; isStatic != (depth > small) {
			t.Errorf("at depth %d it became %#x", depth, meanwhile)
		}
		if got := moved(gp, meanwhile, third, large); got != third-depth {
			t.Errorf("depth %d became %d", depth, third-got)
		}
	}
}

func TestWhatIsNotAGoroutinesOwnPlaceholderStaysAsItIs(t *testing.T) {
	for _, c := range []struct {
		name    string
		pointer uintptr
		hasMade bool
	}{
		{"the end of the variable before the placeholders", firstPlaceholder(), true},
		{"one that has lost its depth", firstPlaceholder() + deepest, true},
		{"one that another goroutine made", firstPlaceholder() + 4096, false},
	} {
		gp := &g{stack: stack{first - 2048, first}}
		*hasMadePlaceholders(gp) = c.hasMade
		if got := moved(gp, c.pointer, second, 1<<20); got != c.pointer {
			t.Errorf("%s became %#x", c.name, got)
		}
	}
}
