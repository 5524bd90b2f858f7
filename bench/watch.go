package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/presize-dev/presize/internal/compare"
)

// The programs of idlework.
const (
	aloneProgram      = "idlework/alone"
	networkProgram    = "idlework/network"
	centrifugeProgram = "idlework/centrifuge"
)

const (
	// trimSettling is the time within which presize promises to give memory back.
	trimSettling = 30 * time.Second

	// stockSettling lets stock Go make its own collection, which shrinks stacks and frees garbage.
	stockSettling = 130 * time.Second
)

// An idleLoad is a process that is set up, left alone to settle, and then watched from outside.
type idleLoad struct {
	name, title   string
	program, args string
	count         int // goroutines, entries or connections

	// These are arguments of networkProgram, if the load needs it. It is always stock's build.
	upstream, clients string

	settling time.Duration // before it is watched, if that is not trimSettling
	window   time.Duration // for which it is watched
	settings []string      // for the arms of presize after the default one
	figures  []figure

	// onSettled, if it is set, is called just before the window opens.
	onSettled func(subject *child) error
}

func (l idleLoad) settlingTime() time.Duration { return cmp.Or(l.settling, trimSettling) }

// A reading is what was seen of one arm of a load. Of a server's anonymous memory and heap,
// it has only what was added since before the first client came.
type reading struct {
	load                idleLoad
	settings            string
	resident, anonymous float64 // the mean bytes over the window
	heap                float64 // the bytes in use at its end, by Go's own count
	usage                       // over the window
}

// defaultArm is the place of presize's default among the arms.
const defaultArm = 2

// armsOf returns stock, stock again and presize, in the order of a table's columns. An arm
// for each of some lists of settings follows.
func (b *builder) armsOf(bin binaries, lists ...string) ([]compare.Arm, error) {
	arms := []compare.Arm{
		{Name: compare.Stock, Binary: bin.stock},
		{Name: compare.Control, Binary: bin.stock},
		{Name: compare.Presize, Binary: bin.sized},
	}
	for _, list := range lists {
		arms = append(arms, compare.Arm{Name: list, Binary: bin.sized, Settings: list})
	}
	return arms, b.equip(arms)
}

// titleWith returns the title of a row for an arm with some settings.
func titleWith(title, settings string) string {
	if settings == "" {
		return title
	}
	return title + ", with `" + settings + "`"
}

// watchTogether runs every arm of every load at the same time, and returns the readings of each load.
func watchTogether(b *builder, loads []idleLoad) ([][]reading, error) {
	// Nothing may build while anything is measured.
	arms := make([][]compare.Arm, len(loads))
	var network binaries
	for i, load := range loads {
		bin, err := b.build(load.program)
		if err == nil && load.clients != "" {
			network, err = b.build(networkProgram)
		}
		if err != nil {
			return nil, err
		}
		arms[i], err = b.armsOf(bin, load.settings...)
		if err != nil {
			return nil, err
		}
	}
	group, ctx := errgroup.WithContext(b.ctx)
	readings := make([][]reading, len(loads))
	for i, load := range loads {
		readings[i] = make([]reading, len(arms[i]))
		for j, arm := range arms[i] {
			group.Go(func() (err error) {
				readings[i][j], err = load.run(ctx, arm, compare.Arm{Binary: network.stock}, load.settlingTime())
				if err != nil {
					return fmt.Errorf("%s, %s: %w", load.name, arm.Name, err)
				}
				readings[i][j].settings = arm.Settings
				return nil
			})
		}
	}
	return readings, group.Wait()
}

// run sets one arm up, with peers of its own, and watches it once it has had time to settle.
func (l idleLoad) run(ctx context.Context, arm, peer compare.Arm, settle time.Duration) (reading, error) {
	// Processes of one file share its pages, and so warm the processor's caches for each other. That alone
	// makes a third binary seem slower than stock and the control, so each arm runs a copy.
	dir, err := os.MkdirTemp("", "presize-arm")
	if err != nil {
		return reading{}, err
	}
	defer os.RemoveAll(dir)
	if arm.Binary, err = copyInto(dir, arm.Binary); err != nil {
		return reading{}, err
	}
	args := strings.Fields(l.args)
	if l.upstream != "" {
		upstream, err := startChild(ctx, peer, l.upstream)
		if err != nil {
			return reading{}, err
		}
		defer upstream.stop()
		args = slices.Concat(portFlag(upstream), args)
	}
	count := []string{"-n", strconv.Itoa(l.count)}
	if l.clients == "" {
		args = slices.Concat(count, args)
	}
	subject, err := startChild(ctx, arm, args...)
	if err != nil {
		return reading{}, err
	}
	defer subject.stop()
	if l.clients == "" {
		return l.watch(ctx, subject, settle)
	}

	heapBefore, heapErr := subject.ask()
	before, residencyErr := subject.residency()
	if err := errors.Join(heapErr, residencyErr); err != nil {
		return reading{}, err
	}
	clients, err := startChild(ctx, peer, slices.Concat(count, portFlag(subject), strings.Fields(l.clients))...)
	if err != nil {
		return reading{}, err
	}
	defer clients.stop()
	r, err := l.watch(ctx, subject, settle)
	if err != nil {
		return r, err
	}
	r.anonymous -= before.anonymous
	r.heap -= heapBefore
	// The clients answer only if every connection still works.
	_, err = clients.ask()
	return r, err
}

func copyInto(dir, binary string) (copied string, err error) {
	content, err := os.ReadFile(binary)
	if err != nil {
		return "", err
	}
	// A child that was forked while the file is open for writing would keep it from being run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	copied = filepath.Join(dir, filepath.Base(binary))
	return copied, os.WriteFile(copied, content, 0o777)
}

func portFlag(server *child) []string { return []string{"-port", strconv.Itoa(server.port)} }

// watch samples resident memory each second. It asks nothing of the process until the window is over.
func (l idleLoad) watch(ctx context.Context, subject *child, settle time.Duration) (reading, error) {
	r := reading{load: l}
	opens := time.Now().Add(settle)
	if err := sleepUntil(ctx, opens); err != nil {
		return r, err
	}
	if l.onSettled != nil {
		if err := l.onSettled(subject); err != nil {
			return r, err
		}
	}
	before, err := subject.usage()
	if err != nil {
		return r, err
	}
	samples := int(l.window/time.Second) + 1
	for i := range samples {
		if err := sleepUntil(ctx, opens.Add(time.Duration(i)*time.Second)); err != nil {
			return r, err
		}
		now, err := subject.residency()
		if err != nil {
			return r, err
		}
		r.resident += now.all / float64(samples)
		r.anonymous += now.anonymous / float64(samples)
	}
	after, err := subject.usage()
	if err != nil {
		return r, err
	}
	r.usage = after.since(before)
	r.heap, err = subject.ask()
	return r, err
}

func sleepUntil(ctx context.Context, moment time.Time) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(time.Until(moment)):
		return nil
	}
}
