package pools

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/presize-dev/presize/analysis/internal/code"
)

// StaleView finds a view of a reader's buffer that is still wanted when the reader overwrites it.
var StaleView = bugRule(staleView, `a view of a reader's buffer is kept, and the next read overwrites it

Small inputs fit in the buffer, so tests pass. With more, the bytes change under
whoever kept them.

	for scanner.Scan() {
		lines <- scanner.Bytes()
	}

Copy what must last:

	lines <- bytes.Clone(scanner.Bytes())

It reports a view that is sent on a channel, given to a goroutine or added to a
list or a map, unless it is waited for or dropped first. The views are:

  - Scanner.Bytes, and ReadSlice, ReadLine and Peek of a bufio.Reader;
  - a record of a csv.Reader with ReuseRecord;
  - the result of a function that returns one of those;
  - sql.RawBytes, and xml.CharData, Comment and Directive;
  - a buffer that a loop reads into, or a bytes.Buffer that it resets.

The first three are also reported if they are used after the next read.`)

// A viewSource is a call that fills a buffer, or gives a view of one. A refill is a later call
// that overwrites the buffer.
type viewSource struct {
	call   *ast.CallExpr
	reader *path // what has the buffer, or else is the buffer

	refills []string // the methods of the reader that are refills

	// The view is the call's first result, unless one of these is set.
	viewTypes []string // any variable or element of these types is a view
	isBuffer  bool     // the reader is the slice or the array that was read into

	// inLoop says that the author may well mean to see the new bytes through an old view. Only a
	// view that a loop collects, or hands on, is then a mistake.
	inLoop bool
}

var (
	// After Peek, to consume the bytes that it gave leaves them in place.
	refillsAfterPeek = []string{"Peek", "ReadSlice", "ReadLine", "ReadBytes", "ReadString"}
	refillsOfReader  = append([]string{"Read", "ReadByte", "ReadRune", "Discard"}, refillsAfterPeek...)

	sqlViews = []string{"database/sql.RawBytes"}
	xmlViews = []string{"encoding/xml.CharData", "encoding/xml.Comment", "encoding/xml.Directive"}
)

// knownSources has the standard methods that give a view, without their call and their reader.
var knownSources = map[string]viewSource{
	"(*bufio.Scanner).Bytes":           {refills: []string{"Scan"}},
	"(*bufio.Reader).ReadSlice":        {refills: refillsOfReader},
	"(*bufio.Reader).ReadLine":         {refills: refillsOfReader},
	"(*bufio.Reader).Peek":             {refills: refillsAfterPeek},
	"(*encoding/csv.Reader).Read":      {refills: []string{"Read"}},
	"(*bytes.Buffer).Bytes":            {refills: []string{"Reset", "Truncate"}, inLoop: true},
	"(*database/sql.Rows).Scan":        {refills: []string{"Next"}, viewTypes: sqlViews, inLoop: true},
	"(*encoding/xml.Decoder).Token":    {refills: []string{"Token"}, viewTypes: xmlViews, inLoop: true},
	"(*encoding/xml.Decoder).RawToken": {refills: []string{"RawToken"}, viewTypes: xmlViews, inLoop: true},
}

// These read into the first slice of bytes that they are given, and return a count.
var readsIntoBuffer = []string{
	"Read", "ReadAt", "ReadFull", "ReadAtLeast", "ReadFrom", "ReadFromUDP", "ReadFromUDPAddrPort", "ReadMsgUDP",
}

// sourceAt returns the source that the call at c is. Its reader is nil if it is none.
func (s *survey) sourceAt(c inspector.Cursor, body *ast.BlockStmt) (source viewSource) {
	call := c.Node().(*ast.CallExpr)
	fn, operands := code.Callee(s.info, call), code.Operands(s.info, call)
	if fn == nil || fn.Pkg() == nil || len(operands) == 0 {
		return viewSource{}
	}
	switch receiver := receiverName(fn); {
	case receiver == "encoding/csv.Reader" && !s.reusesRecords(body):
		return viewSource{}
	case s.bufferOf(call) != nil:
		source = viewSource{reader: s.bufferOf(call), isBuffer: true, inLoop: true}
	case receiver != "" && knownSources["(*"+receiver+")."+fn.Name()].refills != nil:
		source = knownSources["(*"+receiver+")."+fn.Name()]
		source.reader = s.path(operands[0])
		// An author who asks what is buffered can consume that much without a refill.
		asks := func(other *ast.CallExpr) bool { return code.CalleeName(s.info, other) == "Buffered" }
		if receiver == "bufio.Reader" && code.Contains(body, asks) {
			source.refills = refillsAfterPeek
		}
	default:
		for _, reader := range s.summaryOfCall(call).Refills.of(s.info, call) {
			source.reader = s.path(code.WithoutAddress(reader))
		}
	}
	if source.inLoop && loopAround(c) == nil {
		return viewSource{}
	}
	source.call = call
	return source
}

func (s *survey) reusesRecords(body *ast.BlockStmt) bool {
	return code.Contains(body, func(set *ast.AssignStmt) bool {
		field := code.Field(s.info, set.Lhs[0])
		return field != nil && field.Name() == "ReuseRecord" && types.ExprString(set.Rhs[0]) == "true"
	})
}

// bufferOf returns the buffer that a call reads into from its start, or nil.
func (s *survey) bufferOf(call *ast.CallExpr) *path {
	if !slices.Contains(readsIntoBuffer, code.CalleeName(s.info, call)) {
		return nil
	}
	if !types.Identical(code.FirstType(s.info.TypeOf(call)), types.Typ[types.Int]) {
		return nil
	}
	for _, arg := range call.Args {
		if !types.Identical(s.info.TypeOf(arg), types.NewSlice(types.Typ[types.Byte])) {
			continue
		}
		if cut, ok := arg.(*ast.SliceExpr); ok && (cut.Low == nil || code.IsZero(s.info, cut.Low)) {
			arg = cut.X
		}
		return s.path(arg)
	}
	return nil
}

// isRefill reports whether a call overwrites a source's buffer.
func (s *survey) isRefill(call *ast.CallExpr, source viewSource) bool {
	if source.isBuffer {
		return s.bufferOf(call) == source.reader
	}
	isReader := func(e ast.Expr) bool { return s.path(code.WithoutAddress(e)) == source.reader }
	fn, operands := code.Callee(s.info, call), code.Operands(s.info, call)
	if fn == nil || len(operands) == 0 {
		return false
	}
	if isReader(operands[0]) {
		readsAll := fn.FullName() == "io.ReadFull" && slices.Contains(source.refills, "Discard")
		if readsAll || fn.Signature().Recv() != nil && slices.Contains(source.refills, fn.Name()) {
			return true
		}
	}
	return !source.inLoop && slices.ContainsFunc(s.summaryOfCall(call).Refills.of(s.info, call), isReader)
}

// loopAround returns the innermost loop of its function that c is in, or nil.
func loopAround(c inspector.Cursor) ast.Node {
	for around := range c.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.FuncLit)(nil)) {
		if _, isClosure := around.Node().(*ast.FuncLit); isClosure {
			break
		}
		// What a range goes through is evaluated only once.
		if loop, ok := around.Node().(*ast.RangeStmt); !ok || c.Node().Pos() > loop.X.End() {
			return around.Node()
		}
	}
	return nil
}
