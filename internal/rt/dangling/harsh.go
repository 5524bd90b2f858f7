package dangling

// disabled is set by the linker, to show what the tests find without this feature.
var disabled string //nolint:unused // edits.go has Guard and Move.Of read it
