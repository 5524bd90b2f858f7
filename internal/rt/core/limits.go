package core

import (
	"strconv"
	"strings"
)

// NoLimit is the limit of a process that has none.
const NoLimit = ^uint64(0)

// CgroupLimit is the memory limit of the process's cgroup, as it was at the start.
var CgroupLimit = NoLimit

// findCgroupLimit returns the lowest memory limit of the process's cgroup and of the
// ones above it. readFile returns nothing for a file that can't be read.
//
// The runtime has its own code for finding a cgroup, but only for the CPU controller.
// Under cgroup v1, the memory controller has a tree of its own.
func findCgroupLimit(readFile func(path string) string) uint64 {
	group, v1 := memoryGroup(readFile("/proc/self/cgroup"))
	if group == "" {
		return NoLimit
	}
	mountPoint, below, found := findMount(readFile("/proc/self/mountinfo"), group, v1)
	if !found {
		return NoLimit
	}
	// Past memory.max the kernel kills the process. Past memory.high it stalls the process
	// to reclaim memory, which for a heap without swap can go on for ever.
	limit, names := NoLimit, []string{"/memory.max", "/memory.high"}
	if v1 {
		// This figure takes in the groups above the mount, which a container can't see.
		own := strings.TrimSuffix(mountPoint+"/"+below, "/")
		limit = statistic(readFile(own+"/memory.stat"), "hierarchical_memory_limit")
		names = []string{"/memory.limit_in_bytes"}
	}
	for path := mountPoint; ; path += "/" + next(&below, "/") {
		for _, name := range names {
			limit = min(limit, parseLimit(readFile(path+name)))
		}
		if below == "" {
			return limit
		}
	}
}

// isUnderUlimit reports whether ulimit -d or ulimit -v has set one.
func isUnderUlimit(readFile func(path string) string) bool {
	// NAME SOFT HARD UNIT, in columns of a fixed width
	lines := readFile("/proc/self/limits")
	_, _, hasAnyData := strings.Cut(lines, "Max data size             unlimited")
	_, _, hasAnyAddresses := strings.Cut(lines, "Max address space         unlimited")
	return lines != "" && (!hasAnyData || !hasAnyAddresses)
}

// memoryGroup reads /proc/self/cgroup, whose lines are ID:CONTROLLERS:PATH. Where a
// system has both versions, a line of v1 that names the controller is the one in force.
func memoryGroup(lines string) (group string, v1 bool) {
	for lines != "" {
		line := next(&lines, "\n")
		id, controllers := next(&line, ":"), next(&line, ":")
		if hasItem(controllers, "memory") {
			return line, true
		}
		if id == "0" && controllers == "" {
			group = line
		}
	}
	return group, false
}

// findMount reads /proc/self/mountinfo. It returns where the tree that holds a group
// is mounted, and the group's path from there, which may be empty.
func findMount(lines, group string, v1 bool) (mountPoint, below string, found bool) {
	for lines != "" {
		// ID PARENT DEVICE ROOT MOUNTPOINT OPTIONS [TAGS...] - TYPE SOURCE SUPEROPTIONS
		mount, fileSystemPart, _ := strings.Cut(next(&lines, "\n"), " - ")
		root, at := field(mount, 3), field(mount, 4)
		fileSystem, options := field(fileSystemPart, 0), field(fileSystemPart, 2)
		hasMemory := fileSystem == "cgroup2"
		if v1 {
			hasMemory = fileSystem == "cgroup" && hasItem(options, "memory")
		}
		if !hasMemory {
			continue
		}
		if below, ok := pathFrom(unescape(root), group); ok {
			return unescape(at), below, true
		}
	}
	return "", "", false
}

// pathFrom returns what is left of a path after its ancestor, root.
func pathFrom(root, path string) (below string, ok bool) {
	if path == root {
		return "", true
	}
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(root, "/")+"/")
	// A process outside its cgroup namespace has a path that leads out of the mount.
	return rest, ok && !strings.HasPrefix(rest+"/", "../")
}

// unescape undoes mountinfo's octal escapes, such as \040 for a space.
func unescape(path string) string {
	var plain []byte
	for i := 0; i < len(path); i++ {
		c := path[i]
		if c == '\\' && i+3 < len(path) {
			c = (path[i+1]-'0')<<6 | (path[i+2]-'0')<<3 | (path[i+3] - '0')
			i += 3
		}
		plain = append(plain, c)
	}
	return string(plain)
}

// statistic returns the limit on the line of memory.stat that has a name.
func statistic(lines, name string) uint64 {
	_, rest, _ := strings.Cut("\n"+lines, "\n"+name+" ")
	return parseLimit(rest)
}

// parseLimit reads a line with a number of bytes. Anything else, such as "max", is no limit.
func parseLimit(text string) uint64 {
	const unlimited = 1e18 // for no limit, v1 writes a number near the largest int64
	limit, err := strconv.ParseUint(next(&text, "\n"), 10, 64)
	if err != nil || limit >= unlimited {
		return NoLimit
	}
	return limit
}

// next removes the first field from text, and its separator, and returns the field.
func next(text *string, separator string) (first string) {
	first, *text, _ = strings.Cut(*text, separator)
	return first
}

// field returns one of a line's fields, which have spaces between them and count from 0.
func field(line string, index int) string {
	for range index {
		next(&line, " ")
	}
	return next(&line, " ")
}

func hasItem(list, item string) bool {
	_, _, found := strings.Cut(","+list+",", ","+item+",")
	return found
}
