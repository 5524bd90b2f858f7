package dangling

// disabled is set by the linker, to show what the tests find without this feature.
var disabled string

// InitHarsh follows Init.
func InitHarsh() { enabled = enabled && disabled == "" }
