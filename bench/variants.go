package main

import (
	"fmt"
	"log"
	"path/filepath"

	"github.com/presize-dev/presize/internal/compare"
	"github.com/presize-dev/presize/internal/rt/core/settings"
)

// A variant is a program with some optional features built in.
type variant struct {
	folder string
	parts  settings.Parts
}

// setFor has a -set that builds in some parts, and turns nothing on.
var setFor = map[settings.Parts]string{settings.Extras: "pack=0", settings.Extras | settings.Network: "buffers=0"}

// binaryFor returns the build of a program that has each feature that a list of settings names. It takes
// a binary from build, and returns that itself if the list names none, or if it is stock's.
func (b *builder) binaryFor(binary, list string) (string, error) {
	v := variant{parts: settings.NamedIn(list)}
	for folder, bin := range b.built {
		if bin.sized == binary {
			v.folder = folder
		}
	}
	if v.parts == 0 || v.folder == "" {
		return binary, nil
	}
	if path, ok := b.variants[v]; ok {
		return path, nil
	}
	set, ok := setFor[v.parts]
	if !ok {
		return "", fmt.Errorf("no benchmark is built for %s", list)
	}
	log.Printf("building %s with -set %s", filepath.Base(v.folder), set)
	path := fmt.Sprint(binary, v.parts)
	if _, err := output(nil, b.presize, "-set", set, "build", "-C", v.folder, "-o", path); err != nil {
		return "", err
	}
	b.variants[v] = path
	return path, nil
}

// equip gives each arm the binary that its settings need, so that the others stay the default patch.
func (b *builder) equip(arms []compare.Arm) (err error) {
	for i, arm := range arms {
		arms[i].Binary, err = b.binaryFor(arm.Binary, arm.Settings)
		if err != nil {
			return err
		}
	}
	return nil
}
