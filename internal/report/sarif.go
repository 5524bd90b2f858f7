package report

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/presize-dev/presize/internal/vet"
)

// These are the parts of SARIF 2.1.0 that vet uses, under the standard's names.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               string       `json:"id"`
		ShortDescription sarifMessage `json:"shortDescription"`
		FullDescription  sarifMessage `json:"fullDescription"`
		Help             sarifMessage `json:"help"`
	}
	sarifInvocation struct {
		ExecutionSuccessful bool                `json:"executionSuccessful"`
		Notifications       []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   string       `json:"level"`
		Message sarifMessage `json:"message"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations"`

		PartialFingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical sarifPhysicalLocation `json:"physicalLocation"`
	}
	sarifPhysicalLocation struct {
		Artifact sarifArtifactLocation `json:"artifactLocation"`
		Region   sarifRegion           `json:"region"`
	}
	sarifArtifactLocation struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

// VetSARIF writes findings in SARIF 2.1.0, with paths from a root. version is presize's own.
func VetSARIF(w io.Writer, r *vet.Result, root, version string) error {
	driver := sarifDriver{Name: "presize", Version: version}
	for _, rule := range vet.Rules() {
		title, rest, _ := strings.Cut(rule.Doc, "\n")
		driver.Rules = append(driver.Rules, sarifRule{
			ID:               rule.Name,
			ShortDescription: sarifMessage{title},
			FullDescription:  sarifMessage{strings.TrimSpace(rest)},
			Help:             sarifMessage{rule.Doc},
		})
	}
	// An empty list must be written as [], since null means that the tool didn't run.
	invocation := sarifInvocation{ExecutionSuccessful: len(r.Errors) == 0, Notifications: []sarifNotification{}}
	for _, text := range r.Errors {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifMessage{text}})
	}
	results := make([]sarifResult, 0, len(r.Findings))
	alike := map[string]int{}
	for _, f := range r.Findings {
		uri := fileURI(relativeTo(root, f.File))
		line := lineOf(f)
		hash := fingerprint(f.Rule, uri, line)
		alike[hash]++
		result := sarifResultOf(f, uri, line)
		// GitHub reads only the fingerprint of this name.
		result.PartialFingerprints = map[string]string{
			"primaryLocationLineHash": fmt.Sprintf("%s:%d", hash, alike[hash]),
		}
		results = append(results, result)
	}
	run := sarifRun{
		Tool: sarifTool{driver}, ColumnKind: "utf16CodeUnits",
		Invocations: []sarifInvocation{invocation}, Results: results,
	}
	return JSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

// lineOf returns the text of a finding's line. Under a //line comment the file need not exist.
func lineOf(f *vet.Finding) string {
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

func sarifResultOf(f *vet.Finding, uri, line string) sarifResult {
	level := "warning"
	if f.Category == vet.CategoryBug {
		level = "error"
	}
	location := sarifPhysicalLocation{
		Artifact: sarifArtifactLocation{uri},
		Region:   sarifRegion{StartLine: f.Line, StartColumn: utf16Column(line, f.Column)},
	}
	return sarifResult{
		RuleID:    f.Rule,
		Level:     level,
		Message:   sarifMessage{vetMessage(f)},
		Locations: []sarifLocation{{location}},
	}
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
