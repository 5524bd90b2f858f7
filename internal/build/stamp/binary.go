package stamp

import (
	"bytes"
	"debug/buildinfo"
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"errors"
	"fmt"
	"os"
)

// ErrNotGo is the error for a file that has neither a stamp nor Go's build information.
var ErrNotGo = errors.New("not a Go executable")

// Read returns a binary's own stamp, and never that of another binary that it carries.
func Read(path string) (s Stamp, patched bool, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return Stamp{}, false, err
	}
	if s, ok := fromConstants(ownImage(file)); ok {
		return s, true, nil
	}
	if _, err := buildinfo.Read(bytes.NewReader(file)); err != nil {
		return Stamp{}, false, fmt.Errorf("%s is %w", path, ErrNotGo)
	}
	return Stamp{}, false, nil
}

// ownImage returns the image that a file stands for, without whatever is appended to it.
// An image is an executable, library or object in ELF, Mach-O or PE. A C archive and
// a universal binary for macOS hold several, and the first is Go's.
func ownImage(file []byte) []byte {
	const archive, universal = "!<arch>\n", "\xca\xfe\xba"
	start, end := firstImage(file)
	if start > 0 && !hasPrefix(file, archive) && !hasPrefix(file, universal) {
		return nil
	}
	return file[start:end]
}

// fromConstants returns the stamp that is in an image, but in no image inside that one.
func fromConstants(image []byte) (s Stamp, ok bool) {
	if _, ok := Parse(image); !ok {
		return Stamp{}, false // this spares most plain binaries the search for images
	}
	for rest := image[1:]; len(rest) > 0; {
		start, end := firstImage(rest)
		if s, ok := Parse(rest[:start]); ok {
			return s, true
		}
		rest = rest[end:]
	}
	return Stamp{}, false
}

// firstImage returns the bounds of the first image in data. With none, both are len(data).
func firstImage(data []byte) (start, end int) {
	for start := range data {
		if size := imageSize(data[start:]); size > 0 && size <= uint64(len(data)-start) {
			return start, start + int(size)
		}
	}
	return len(data), len(data)
}

// imageSize returns where the contents of the image at the start of data end, by its
// headers, or 0 if no image starts there.
func imageSize(data []byte) (size uint64) {
	switch {
	case hasPrefix(data, elf.ELFMAG):
		f, err := elf.NewFile(bytes.NewReader(data))
		if err != nil {
			return 0
		}
		// An object has only sections, and a fully stripped executable only segments.
		for _, section := range f.Sections {
			if section.Type != elf.SHT_NOBITS {
				size = max(size, section.Offset+section.FileSize)
			}
		}
		for _, segment := range f.Progs {
			size = max(size, segment.Off+segment.Filesz)
		}
	case hasPrefix(data, "\xcf\xfa\xed\xfe"): // macho.Magic64, little-endian
		f, err := macho.NewFile(bytes.NewReader(data))
		if err != nil {
			return 0
		}
		for _, load := range f.Loads {
			if segment, ok := load.(*macho.Segment); ok {
				size = max(size, segment.Offset+segment.Filesz)
			}
		}
	case hasPrefix(data, "MZ"):
		f, err := pe.NewFile(bytes.NewReader(data))
		if err != nil {
			return 0
		}
		for _, section := range f.Sections {
			size = max(size, uint64(section.Offset)+uint64(section.Size))
		}
	}
	return size
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}
