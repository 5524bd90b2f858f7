package pools

// The rules whose bugs the survey finds.
const (
	useAfterPut = "useafterput"
	doublePut   = "doubleput"
	noReset     = "noreset"
	staleDecode = "staledecode"
	staleView   = "staleview"
)

// UseAfterPut finds a pooled value, or a view of it, that outlives its Put.
var UseAfterPut = bugRule(useAfterPut, `a pooled value, or a view of it, outlives its Put

After Put, another goroutine may own the value, and overwrite whatever still
points into it. One request then sees another's data.

	b := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(b)
	render(b)
	return b.Bytes()

Copy what must last, or leave the Put to whoever uses it last:

	return bytes.Clone(b.Bytes())

It also reports:

  - a view that is stored, sent on a channel or captured by a goroutine, unless
    it is overwritten or waited for first;
  - a reader, a request or a struct that was made around the value;
  - a deferred call that uses the value, and runs after the Put.

An array that the value has traded for another, as in a.buf, b.buf = b.buf, a.buf,
is no longer the pool's. It doesn't see a view that a called function stores in
something that outlasts the caller.`)

// DoublePut finds a value that is Put twice on some path.
var DoublePut = bugRule(doublePut, `a value is Put twice on some path

The pool then gives it to two owners.

	defer buffers.Put(b)
	if err := render(b); err != nil {
		buffers.Put(b)
		return err
	}

Put it in one place, or set the variable to nil after the first Put and check
that before the second.

It also reports a Close method that Puts a field and keeps it, since Close is
often called twice. Two Puts in functions that don't call each other, such as a
retry and a Close, are not seen: the pooldebug tag of package pool finds those.`)

// NoReset finds a pooled buffer that is appended to and never emptied.
var NoReset = bugRule(noReset, `a pooled buffer is reset neither after Get nor before Put

What is written goes after the last owner's bytes, which leak into the result.

	b := buffers.Get().(*bytes.Buffer)
	b.WriteString(name)
	send(b.String())
	buffers.Put(b)

Call Reset, or reslice to [:0], straight after Get. A block of fixed size that
is overwritten needs no reset, and nor does a buffer from bytebufferpool or
from pool.Buffers.`)
