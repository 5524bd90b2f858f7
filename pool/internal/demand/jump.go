package demand

import (
	"sync/atomic"

	"github.com/presize-dev/presize/pool/internal/arrays"
)

// Jump tracks the class that buffers nearly always end at once they outgrow their
// start. Its zero value knows of none.
type Jump struct {
	word atomic.Uint32 // a packed estimate
}

type estimate struct {
	class      arrays.Class
	confidence uint8
	below      uint8 // how many buffers in a row have ended one class below
}

const (
	// A buffer that ends at the class adds this much confidence, which is more than Take costs.
	gain = 2

	// Three such buffers in a row reach this, which scattered lengths seldom do.
	confident = 5

	// A quarter of this is not confident, so one buffer that ends far above stops the jumps.
	mostConfidence = 16

	// Sizes that straddle two classes go to the larger, until this many in a row don't need
	// it. If buffers jumped only now and then, the pool would need arrays for both ways of growing.
	mostBelow = 48
)

func (j *Jump) load() estimate {
	word := j.word.Load()
	return estimate{class: arrays.Class(word >> 16), confidence: uint8(word >> 8), below: uint8(word)}
}

func (j *Jump) store(e estimate) {
	j.word.Store(uint32(e.class)<<16 | uint32(e.confidence)<<8 | uint32(e.below))
}

// Class returns the estimate, or 0.
func (j *Jump) Class() arrays.Class {
	if e := j.load(); e.confidence >= confident {
		return e.class
	}
	return 0
}

// SizeAbove returns the estimate in bytes, or 0 unless it is above a start.
func (j *Jump) SizeAbove(start arrays.Class) int {
	if class := j.Class(); class > start {
		return class.Size()
	}
	return 0
}

// Take is Class for a buffer that may never come back to be learnt from. It costs some
// confidence, which Observe repays.
func (j *Jump) Take() arrays.Class {
	e := j.load()
	if e.confidence < confident {
		return 0
	}
	e.confidence--
	j.store(e)
	return e.class
}

// Observe takes the class that a buffer needed, which outgrew its start. While there is
// any confidence every such buffer counts. While lengths are scattered, only a sample does.
func (j *Jump) Observe(need arrays.Class, sampled bool) {
	old := j.load()
	if !sampled && old.confidence == 0 {
		return
	}
	if e := old.after(need); e != old {
		j.store(e)
	}
}

func (e estimate) after(need arrays.Class) estimate {
	next := estimate{class: e.class, confidence: e.confidence}
	switch {
	case need > arrays.Largest:
		next.confidence = 0 // no array of that size is pooled
	case need == e.class:
		next.confidence = min(e.confidence+gain, mostConfidence)
	case e.confidence == 0:
		next.class = need // there is nothing to lose by a new guess
	case need == e.class+1:
		next.class = need // sizes straddle two classes, and the larger holds both
	case need == e.class-1 && e.below < mostBelow:
		next.below = e.below + 1
	case need == e.class-1:
		next.class = need // they straddle no longer
	case need < e.class:
		next.confidence = 0 // a jump would have wasted most of the array
	default:
		next.confidence /= 4 // a jump would have fallen short, which costs less
	}
	return next
}
