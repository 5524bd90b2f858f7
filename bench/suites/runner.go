package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// A runner builds and runs suites. It keeps its work in a cache:
//
//	presize
//	source/VERSION/NAME/                         a copy of the module
//	GOVERSION/binaries/NAME/PACKAGE/ARM.test
//	GOVERSION/logs/NAME/PACKAGE/ARM-RUN.log      from the last time that NAME was run
type runner struct {
	cache    string
	presize  string // the command
	reruns   int
	parallel int
	timeout  time.Duration
}

// A testPackage is one package of a suite.
type testPackage struct {
	suite  suite
	folder string // in the module
}

func (p testPackage) String() string { return path.Join(p.suite.name, p.folder) }

// sourceDir ends in a plain name, as a clone would, since zap's tests match it in their logs.
func (r runner) sourceDir(s suite) string { return filepath.Join(r.cache, "source", s.version, s.name) }

func (r runner) packageDir(p testPackage) string {
	return filepath.Join(r.sourceDir(p.suite), p.folder)
}

func (r runner) binary(p testPackage, a arm) string {
	return filepath.Join(r.cache, runtime.Version(), "binaries", p.String(), a.String()+".test")
}

func (r runner) logRoot() string { return filepath.Join(r.cache, runtime.Version(), "logs") }

// test builds and runs suites whose sources are in the cache.
func (r runner) test(ctx context.Context, chosen []suite) ([]*result, error) {
	var results []*result
	for _, s := range chosen {
		if err := os.RemoveAll(filepath.Join(r.logRoot(), s.name)); err != nil {
			return nil, err
		}
		for _, folder := range s.packages {
			results = append(results, &result{pkg: testPackage{s, folder}})
		}
	}
	if err := r.buildRuntimes(ctx); err != nil {
		return nil, err
	}
	// Many tests have deadlines, so none runs beside a compiler.
	if err := r.forEach(ctx, "building", results, r.build); err != nil {
		return nil, err
	}
	if err := r.forEach(ctx, "running", results, r.runEachArm); err != nil {
		return nil, err
	}
	// Reruns show whether a difference comes and goes, which excuses only a test that is known to depend on
	// chance. The whole package runs again, since what presize does in a test depends on what it learnt before.
	for range r.reruns {
		unexplained := slices.DeleteFunc(slices.Clone(results), func(res *result) bool { return !res.hasUnexplained() })
		if err := r.forEach(ctx, "rerunning", unexplained, r.runEachArm); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// forEach takes a step for several packages at once, and stops at the first error.
func (r runner) forEach(
	ctx context.Context, doing string, results []*result, step func(context.Context, *result) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(r.parallel)
	for _, res := range results {
		group.Go(func() error {
			start := time.Now()
			if err := step(ctx, res); err != nil {
				return fmt.Errorf("%s %v: %w", doing, res.pkg, err)
			}
			log.Printf("%s %v took %.1fs", doing, res.pkg, time.Since(start).Seconds())
			return nil
		})
	}
	return group.Wait()
}
