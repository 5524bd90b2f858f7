package dangling

import "testing"

// These are far from static data, and from each other, on 32 bits too.
const first, second, third = 0x5000_0000, 0x6000_0000, 0x7000_0000

const large, slot = 1 << 20, 512

var packing = Move{OldHi: first, OldSize: large, NewHi: second, NewSize: slot}

func waking(size uintptr) *Move {
	return &Move{OldHi: second, OldSize: slot, NewHi: third, NewSize: size, IsWaking: true}
}

func TestAPointerKeepsItsDepthThroughASlot(t *testing.T) {
	for _, depth := range []uintptr{1, slot, slot + 1, 4096, deepest - 1} {
		meanwhile := packing.Of(first - depth)
		if isStatic := meanwhile-firstPlaceholder() <= deepest; isStatic != (depth > slot) {
			t.Errorf("at depth %d it became %#x", depth, meanwhile)
		}
		if got := waking(large).Of(meanwhile); got != third-depth {
			t.Errorf("depth %d became %d", depth, third-got)
		}
	}
}

func TestAGoroutineThatRunsHasNoPlaceholderWithADepth(t *testing.T) {
	if got := waking(2048).Of(packing.Of(first - 4096)); got != firstPlaceholder()+deepest {
		t.Errorf("it has the depth %d", got-firstPlaceholder())
	}
}

func TestOtherPointersStayAsTheyAre(t *testing.T) {
	for name, pointer := range map[string]uintptr{
		"nil":                  0,
		"a small handle":       1,
		"the next slot's word": second,
		"the end of the variable before the placeholders": firstPlaceholder(),
		"a placeholder that has lost its depth":           firstPlaceholder() + deepest,
	} {
		if got := waking(large).Of(pointer); got != pointer {
			t.Errorf("%s became %#x", name, got)
		}
	}
}
