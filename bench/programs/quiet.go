package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/presize-dev/presize/bench/programs/load"
)

const (
	quietName        = "quiet"
	quietConnections = 4000
	burstRequests    = 5 // on each connection
	lookEvery        = 5 * time.Second
	longestQuiet     = 30 * time.Minute
)

// printQuiet shows how Caddy's memory falls while its connections are open and silent.
func printQuiet(ctx context.Context, s *site, bin binaries, span time.Duration) error {
	args, err := prepareCaddy(s)
	if err != nil {
		return err
	}
	chosen, err := chosenArms(*armList)
	if err != nil {
		return err
	}
	arms := []arm{fixedArms[0], fixedArms[presizeArm]}
	arms = append(arms, slices.DeleteFunc(chosen, func(a arm) bool { return !a.givesBack })...)
	heading := []string{fmt.Sprintf("Caddy with %d connections, silent for", quietConnections)}
	looks, errs := make([][]float64, len(arms)), make([]error, len(arms))
	var wg sync.WaitGroup
	for i, a := range arms {
		heading = append(heading, a.title)
		run := a.of(bin, []string{"PRESIZE=" + a.settings})
		wg.Go(func() { looks[i], errs[i] = runQuiet(ctx, s, run.Binary, slices.Concat(run.Args, args), span) })
	}
	wg.Wait()
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("%s: %w", quietName, err)
	}
	fmt.Printf("\n%s\n%s\n", markdownRow(heading...), markdownRule(len(heading)))
	for i := range looks[0] {
		cells := []string{fmt.Sprintf("%.0f s", float64(i)*lookEvery.Seconds())}
		for _, ofArm := range looks {
			cells = append(cells, mebibytes(ofArm[i]))
		}
		fmt.Println(markdownRow(cells...))
	}
	return nil
}

// runQuiet starts a server, and returns its resident bytes at each look after the burst.
func runQuiet(ctx context.Context, s *site, binary string, args []string, span time.Duration) ([]float64, error) {
	var looks []float64
	err := s.serve(ctx, binary, args, func(pid, port int) (err error) {
		looks, err = watchSilence(ctx, pid, port, span)
		return err
	})
	return looks, err
}

func watchSilence(ctx context.Context, pid, port int, span time.Duration) (looks []float64, err error) {
	crowd, err := load.NewCrowd(port, quietConnections)
	if err != nil {
		return nil, err
	}
	defer crowd.Close()
	if err := crowd.Ask(burstRequests); err != nil {
		return nil, err
	}
	began := time.Now()
	for at := time.Duration(0); at <= span; at += lookEvery {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(time.Until(began.Add(at))):
		}
		bytes, err := residentBytes(pid)
		if err != nil {
			return nil, err
		}
		looks = append(looks, bytes)
	}
	// Memory that fell because connections were dropped would prove nothing.
	return looks, crowd.Ask(1)
}

func residentBytes(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, fmt.Errorf("reading resident memory, which takes Linux: %w", err)
	}
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kibibytes float64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return 0, errors.New("the server has ended")
	}
	return kibibytes * 1024, nil
}
