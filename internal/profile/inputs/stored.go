package inputs

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/presize-dev/presize/internal/profile/model"
)

// byteOrderMark is what some editors add to the start of a file.
const byteOrderMark = "\ufeff"

var sources = []string{model.FromRecordings, model.FromProfiles, model.FromMemoryProfiles}

func isJSON(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(data, byteOrderMark+" \t\r\n"), []byte("{"))
}

// parseStored reads back a report that was written with -format json.
func parseStored(data []byte) (*model.Report, error) {
	data = bytes.TrimLeft(data, byteOrderMark)
	report := new(model.Report)
	// Unmarshal goes on past a value of the wrong type, so it still finds the version and source.
	err := json.Unmarshal(data, report)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		// Only its text tells an early end from a wrong last byte.
		if strings.HasPrefix(syntax.Error(), "unexpected end") {
			return nil, fmt.Errorf("the JSON is cut off at %s", position(data, int64(len(data))))
		}
		return nil, fmt.Errorf("the JSON is damaged at %s: %w", position(data, syntax.Offset), err)
	}
	wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case report.Version > model.Version:
		return nil, fmt.Errorf("the report is of version %d, and this presize reads up to %d: update presize",
			report.Version, model.Version)
	case report.Version < 1 || !slices.Contains(sources, report.Source):
		return nil, errors.New(`not a JSON report of presize's: it lacks a known "version" and "source"`)
	case mistyped:
		return nil, fmt.Errorf("the JSON is damaged at %s: %q can't be a JSON %s",
			position(data, wrong.Offset), wrong.Field, wrong.Value)
	case err != nil:
		return nil, err
	}
	if i := slices.Index(report.Findings, nil); i >= 0 {
		return nil, fmt.Errorf("the JSON is damaged: finding %d is null", i+1)
	}
	return report, nil
}

// position returns the line and column of the last of the bytes that were read.
func position(data []byte, read int64) string {
	before := data[:max(read-1, 0)]
	lineStart := bytes.LastIndexByte(before, '\n') + 1
	return fmt.Sprintf("line %d, column %d", bytes.Count(before, []byte("\n"))+1, utf8.RuneCount(before[lineStart:])+1)
}
