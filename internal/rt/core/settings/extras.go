package settings

// NeedsRace is the line for poolcheck in a build that has no race detector.
const NeedsRace = "poolcheck=1 needs a build with -race, and checks nothing without"

// NeedsLinux is the line for buffers on a system that can't release them.
const NeedsLinux = "buffers=1 works only on Linux, and releases nothing here"

// CanReleaseBuffers reports whether buffers=1 works on a system.
func CanReleaseBuffers(goos string) bool { return goos == "linux" || goos == "android" }
