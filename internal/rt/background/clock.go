package background

// Tests must be able to hurry a policy that waits for seconds. In a user's binary these two functions
// are constants, so the compiler leaves out all that depends on them. edits.go gives them other bodies
// in a build for tests.

// IsHarsh reports whether features are to act at every chance.
func IsHarsh() bool { return false }

// TestTime returns the time that a test has set, or 0.
func TestTime() int64 { return 0 }

// PolicyTime returns the time for a policy to go by, given the real one.
func PolicyTime(actual int64) int64 {
	if stopped := TestTime(); stopped != 0 {
		return stopped
	}
	return actual
}
