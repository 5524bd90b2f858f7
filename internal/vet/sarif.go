package vet

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"github.com/presize-dev/presize/internal/render"
)

// SARIF writes findings in SARIF 2.1.0, with paths from a root. version is presize's own.
func SARIF(w io.Writer, r *Result, root, version string) error {
	tool := sarif.NewTool(sarif.NewDriver("presize").WithVersion(version))
	run := sarif.NewRun(*tool).WithColumnKind("utf16CodeUnits")
	for _, rule := range Rules() {
		title, rest, _ := strings.Cut(rule.Doc, "\n")
		run.AddRule(rule.Name).WithDescription(title).WithTextHelp(rule.Doc).
			WithFullDescription(sarif.NewMultiformatMessageString(strings.TrimSpace(rest)))
	}
	invocation := run.AddInvocation(len(r.Errors) == 0)
	for _, text := range r.Errors {
		invocation.AddTToolExecutionNotification(sarif.NewNotification().WithLevel("error").WithTextMessage(text))
	}
	alike := map[string]int{}
	for _, f := range r.Findings {
		uri, line := fileURI(relativeTo(root, f.File)), lineOf(f)
		place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri)).
			WithRegion(sarif.NewRegion().WithStartLine(f.Line).WithStartColumn(utf16Column(line, f.Column)))
		level := "warning"
		if f.Category == CategoryBug {
			level = "error"
		}
		hash := fingerprint(f.Rule, uri, line)
		alike[hash]++
		// GitHub reads only the fingerprint of this name.
		fingerprints := map[string]any{"primaryLocationLineHash": fmt.Sprintf("%s:%d", hash, alike[hash])}
		run.CreateResultForRule(f.Rule).WithLevel(level).WithMessage(sarif.NewTextMessage(messageOf(f))).
			WithPartialFingerPrints(fingerprints).AddLocation(sarif.NewLocationWithPhysicalLocation(place))
	}
	return render.JSON(w, sarif.Report{Version: string(sarif.Version210), Schema: schema, Runs: []*sarif.Run{run}})
}

const schema = "https://json.schemastore.org/sarif-2.1.0.json"

// lineOf returns the text of a finding's line. Under a //line comment the file need not exist.
func lineOf(f *Finding) string {
	source, _ := os.ReadFile(f.File)
	if lines := strings.Split(string(source), "\n"); 1 <= f.Line && f.Line <= len(lines) {
		return lines[f.Line-1]
	}
	return ""
}

// fingerprint tells a code host that a finding is one that it has seen before. It has the text of
// the line, and neither its number nor the message, since an edit further up changes both.
func fingerprint(rule, uri, line string) string {
	sum := sha256.Sum256(fmt.Appendln(nil, rule, uri, strings.Fields(line)))
	return fmt.Sprintf("%x", sum[:8])
}

// utf16Column takes one that counts bytes. Under a //line comment that may be 0, or past the line's end.
func utf16Column(line string, column int) int {
	if column < 1 || column > len(line) {
		return max(column, 1)
	}
	return len(utf16.Encode([]rune(strings.TrimPrefix(line[:column-1], "\ufeff")))) + 1
}

// fileURI keeps a relative path relative, so that a code host can resolve it.
func fileURI(path string) string {
	uri := url.URL{Path: filepath.ToSlash(path)}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/")
	}
	return uri.String()
}
