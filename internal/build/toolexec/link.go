package toolexec

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/presize-dev/presize/internal/build/stamp"
	"github.com/presize-dev/presize/internal/rt"
	"github.com/presize-dev/presize/internal/rt/core/settings"
	"github.com/presize-dev/presize/internal/rt/recording/blame"
)

func (h Hook) link(c call) error {
	configPath := flagValue(c.args, "importcfg")
	config, err := os.ReadFile(configPath)
	if err != nil {
		return fmt.Errorf("finding the runtime to link: %w", err)
	}
	if err := checkPatched(string(config)); err != nil {
		return err
	}
	s, err := h.Stamp()
	if err != nil {
		return err
	}

	const setStamp = "-X=" + rt.StampSymbol + "="
	if i := slices.IndexFunc(c.args, func(arg string) bool { return strings.HasPrefix(arg, setStamp) }); i >= 0 {
		// A presize further out in the chain has the command line's settings,
		// which override ours from GOFLAGS.
		if outer, ok := stamp.Parse([]byte(c.args[i])); ok {
			outer.Settings = strings.Trim(s.Settings+","+outer.Settings, ",")
			s = outer
		}
		c.args = slices.Delete(c.args, i, i+1)
	}
	baked, _ := settings.Parse(settings.Defaults(), s.Settings)
	if baked.PoolCheck && !slices.Contains(c.args, "-race") {
		return errors.New("-set: " + settings.NeedsRace)
	}
	if goos, _ := target(); baked.Buffers && !settings.CanReleaseBuffers(goos) {
		return errors.New("-set: " + settings.NeedsLinux)
	}
	stamped, err := s.AddTo(string(config))
	if err != nil {
		return err
	}
	// go wrote this file for this link alone, in its temporary folder.
	if err := os.WriteFile(configPath, []byte(stamped), 0o666); err != nil {
		return err
	}
	c.args = slices.Insert(c.args, 0, setStamp+s.String(), "-X="+rt.RulesSymbol+"="+blame.Rules.String())
	return c.run(h.Stdout)
}

// checkPatched makes sure that no link ends in a binary that only seems patched.
func checkPatched(importcfg string) error {
	for line := range strings.Lines(importcfg) {
		path, ok := strings.CutPrefix(strings.TrimSpace(line), "packagefile runtime=")
		if !ok {
			continue
		}
		archive, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if bytes.Contains(archive, []byte(rt.StampSymbol)) {
			return nil
		}
	}
	return errors.New("the runtime being linked was not compiled through presize: " +
		"put presize first in -toolexec, and build again with -a")
}
