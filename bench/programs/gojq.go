package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

const (
	logLines = 65000

	logLine = `{"time":%d,"method":%q,"path":"/api/%s/%d","status":%d,"user":{"id":%d,"plan":%q},` +
		`"spans":[{"name":"auth","ms":%d},{"name":"query","ms":%d},{"name":"render","ms":%d}]}` + "\n"

	logQuery = `select(.status >= 400 or .user.plan == "team") | {
		user: .user.id,
		route: "\(.method) \(.path | split("/")[2])",
		ms: ([.spans[].ms] | add),
		slowest: (.spans | max_by(.ms) | .name)
	}`
)

func prepareGojq(s *site) ([]string, error) {
	const name = "log.json"
	return []string{"--compact-output", logQuery, name}, writeLog(s, name, logLines)
}

// prepareSlurp has gojq keep a whole log in memory, and go through it again and again.
func prepareSlurp(s *site) ([]string, error) {
	const name, lines = "large.json", 120_000
	query := "range(30) as $pass | reduce (.[] | " + logQuery + ") as $row (0; . + $row.ms)"
	return []string{"--slurp", query, name}, writeLog(s, name, lines)
}

// writeLog writes a web server's log, with an object on each line.
func writeLog(s *site, name string, lines int) error {
	file, err := os.Create(filepath.Join(s.dir, name))
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	r := rand.New(rand.NewPCG(1, 1))
	for i := range lines {
		fmt.Fprintf(w, logLine, 1700000000+i, pick(r, "GET", "GET", "POST", "DELETE"),
			pick(r, "users", "orders", "invoices"), r.IntN(100000), pick(r, 200, 200, 200, 201, 404, 500),
			r.IntN(5000), pick(r, "free", "solo", "team"), r.IntN(20), r.IntN(200), r.IntN(50))
	}
	return errors.Join(w.Flush(), file.Close())
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }
