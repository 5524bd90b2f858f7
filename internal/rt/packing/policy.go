package packing

const (
	second = 1_000_000_000

	// A wait of a second is no longer part of a request. This is a little less, since the clock
	// moves in steps.
	firstDelay = second * 9 / 10

	// One that has just had a long sleep is likely to go back to it once its burst of messages is over. If each
	// that is pinged kept its stack for a second or two, that would undo a fifth of the saving.
	restedDelay = second / 10

	// Each step of backoff multiplies the delay by this, so that two steps pass longSleep.
	// The backoff therefore never goes higher.
	backoffFactor = 3

	// A shorter sleep saves little for its two moves. A ping every ten seconds leaves a longer one.
	longSleep = 8 * firstDelay

	// A slot has this much below the stack pointer, for the frame pointer that arm64
	// saves there. It is also the alignment of a stack on every system.
	slotPadding = 16

	// sharedHeader holds a shared stack's count of bytes in use, and keeps the slots aligned.
	sharedHeader = 16
)

// delay returns how long a goroutine must wait to be packed: about 1, 3 or 8 seconds.
func delay(backoff uint8) int64 {
	nanos := int64(firstDelay)
	for range backoff {
		nanos *= backoffFactor
	}
	return nanos
}

// backoffAfter returns a packed goroutine's backoff when it wakes, some nanoseconds into its wait.
func backoffAfter(backoff uint8, waited int64) uint8 {
	if waited >= longSleep {
		return 0
	}
	// The next wait is likely to be as short, and must not be packed again.
	for delay(backoff) <= waited {
		backoff++
	}
	return backoff
}

// slotSize returns the slot for frames that take up used bytes.
func slotSize(used uintptr) uintptr { return (used+slotPadding-1)&^(slotPadding-1) + slotPadding }

// halved returns the size that one collection leaves a stack at in stock Go. needed is the
// bytes in use, with the room that Go keeps below them.
func halved(size, needed, smallest uintptr) uintptr {
	if size > smallest && needed < size/4 {
		return size / 2
	}
	return size
}

// finalSize returns the size that any number of collections would leave it at.
func finalSize(size, needed, smallest uintptr) uintptr {
	for halved(size, needed, smallest) != size {
		size /= 2
	}
	return size
}

// canShare reports whether a shared stack of a size has room for at least two such slots.
func canShare(size, slot uintptr) bool { return 2*slot <= size-sharedHeader }
