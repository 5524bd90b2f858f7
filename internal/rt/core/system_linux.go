package core

import "unsafe"

// fixtureRoot stands before the paths of the system's files. Only tests set it, by the linker.
var fixtureRoot string

// readSystemFile returns nothing for a file that can't be read.
func readSystemFile(path string) string {
	const readOnly, closeOnExec = 0, 0x80000
	name := []byte(fixtureRoot + path + "\x00")
	file := open(&name[0], readOnly|closeOnExec, 0)
	if file < 0 {
		return ""
	}
	var content []byte
	var piece [2048]byte
	for {
		n := read(file, noescape(unsafe.Pointer(&piece)), int32(len(piece)))
		if n <= 0 {
			break
		}
		content = append(content, piece[:n]...)
	}
	closefd(file)
	return unsafe.String(unsafe.SliceData(content), len(content))
}
