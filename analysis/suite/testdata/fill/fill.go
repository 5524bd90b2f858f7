package fill

import (
	"errors"
	clock "time"
)

type user struct {
	id   int
	name string
}

type list struct {
	title string
	names []string
}

func keepsNil(users []user) []string {
	var names []string
	for _, u := range users { // want `names grows as this loop fills it: reserve len\(users\) first`
		names = append(names, u.name)
	}
	return names
}

func inPlace(users []user) ([]string, map[int]user) {
	names := []string{}
	byID := make(map[int]user)
	for i, u := range users { // want `reserve 2\*len` `byID grows`
		names = append(names, u.name, "")
		byID[i] = u
	}
	return names, byID
}

func declaredLater(load func() []int) []clock.Duration {
	waits := []clock.Duration{}
	seconds := load()
	for _, s := range seconds { // want `waits grows`
		waits = append(waits, clock.Duration(s))
	}
	return waits
}

func mayBeNegative(lo, hi, n int, a, b int8) (span, counted, narrow []int) {
	for i := lo; i < hi; i++ { // want `reserve hi-lo first`
		span = append(span, i)
	}
	for i := range n { // want `reserve n first`
		counted = append(counted, i)
	}
	for i := a; i <= b; i++ { // want `narrow grows`
		narrow = append(narrow, int(i))
	}
	return
}

func inField(users map[int]user, any bool) *list {
	l := &list{}
	l.title = "all"
	if any {
		for _, u := range users { // want `l.names grows`
			l.names = append(l.names, u.name)
		}
	}
	return l
}

func reversed[S ~[]E, E any](in []E) (out S) {
	for i := len(in) - 1; i >= 0; i-- { // want `reserve len\(in\) first`
		out = append(out, in[i])
	}
	return out
}

func sameStatement(users, others []user) []int {
	ids := []int{0}
	users, ids = others, []int{}
	for _, u := range users { // want `ids grows`
		ids = append(ids, u.id)
	}
	return ids
}

func adviceOnly(load func() []user, users []user) (a, b []int) {
	for _, u := range load() { // want `a grows`
		a = append(a, u.id)
	}
	for _, u := range users { // want `b grows`
		if b == nil {
			u.id = 0
		}
		b = append(b, u.id)
	}
	var c []int
	len := 0
	for _, u := range users { // want `c grows`
		c = append(c, u.id+len)
	}
	return a, append(b, c...)
}

func copies(src []int, byKey map[int][]int) []int {
	dst := []int{0}
	// want +1 `src is copied to dst element by element`
	for _, v := range src {
		dst = append(dst, v)
	}
	// want +1 `element by element`
	for i := 0; i < len(src); i++ {
		dst = append(dst, src[i])
	}
	// want +1 `element by element`
	for _, v := range src {
		byKey[0] = append(byKey[0], v)
	}
	front := src[:1]
	// want +1 `element by element`
	for _, v := range src {
		front = append(front, v)
	}
	return append(dst, front...)
}

// The rest are near misses.

func fromTheWire(count int, next func() (user, bool)) ([]user, error) {
	var users []user
	for i := 0; i < count; i++ {
		u, ok := next()
		if !ok {
			return nil, errors.New("cut off")
		}
		users = append(users, u)
	}
	return users, nil
}

func unknownLength(users []user, text string, in chan int, dst []int) []any {
	var some, skipped, runes, received, batch, few, stepped []int
	var boxed []any
	counts, buckets := map[string]int{}, map[int]bool{}
	for _, u := range users {
		if u.id > 0 {
			some = append(some, u.id)
		}
		counts[u.name] = counts[u.name] + 1
		buckets[u.id%4] = true
		dst = append(dst, u.id)
		batch = append(batch, u.id)
		if len(batch) == 10 {
			batch = batch[:0]
		}
	}
	for _, u := range users {
		if u.id < 0 {
			continue
		}
		skipped = append(skipped, u.id)
	}
	for _, r := range text {
		runes = append(runes, int(r))
	}
	for v := range in {
		received = append(received, v)
	}
	for i := range 3 {
		few = append(few, i)
	}
	for i := 0; i < len(users); i++ {
		stepped = append(stepped, i)
		i += users[i].id
	}
	boxed = append(boxed, some, skipped, runes, received, few, stepped, counts, buckets)
	for _, v := range dst {
		boxed = append(boxed, v)
	}
	return boxed
}

func largeButCertain(in []byte) (out [][4096]byte) {
	for _, v := range in { // want `out grows`
		out = append(out, [4096]byte{v})
	}
	return out
}

func largeFromLarge(in [][512]byte) (out [][4096]byte) {
	for _, v := range in { // want `out grows`
		out = append(out, block(v[0]))
	}
	return out
}

func ofTheSameType[T any](in []T, change func(T) T) (out []T) {
	for _, v := range in { // want `out grows`
		out = append(out, change(v))
	}
	return out
}
