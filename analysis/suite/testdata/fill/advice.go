package fill

import "math"

// Each finding here has no fix, or this file would need a golden one.

func (l *list) mayBeNil(names []string) {
	for _, name := range names { // want `element by element`
		l.names = append(l.names, name)
	}
}

func callersArray(dst, src []int) []int {
	for _, v := range src { // want `element by element`
		dst = append(dst, v)
	}
	return dst
}

func sharedEarlier(src []int) (dst, alias []int) {
	dst = make([]int, 1, 2)
	alias = dst
	for _, v := range src { // want `element by element`
		dst = append(dst, v)
	}
	return dst, alias
}

func fromAnInterface(boxed any, src []int) []int {
	switch dst := boxed.(type) {
	case []int:
		for _, v := range src { // want `element by element`
			dst = append(dst, v)
		}
		return dst
	}
	return nil
}

func (u *user) register() {}

func pointedInto(users []user, keep func(*int), keepAll func([]user)) (a, b, c []user) {
	for i, u := range users { // want `a grows` `b grows` `c grows`
		u.id++
		a = append(a, u)
		keep(&a[i].id)
		b = append(b, u)
		b[i].register()
		c = append(c, u)
		keepAll(append(c, u))
	}
	return a, b, c
}

func claimedCount(n int, data []byte, next func() int) (a []byte, b, c []int) {
	for i := 0; i < n; i++ { // want `a grows`
		a = append(a, data[i]^1)
	}
	for range n { // want `b grows`
		b = append(b, next())
	}
	for range 1 << 30 { // want `c grows`
		c = append(c, next())
	}
	return a, b, c
}

func block(c byte) [4096]byte { return [4096]byte{100 / c} }

func multiplied(in []byte, text string, marks []struct{}) (a, b, c [][4096]byte, d []int) {
	for _, v := range in { // want `a grows .* unless bad input can end the loop early`
		a = append(a, block(v))
	}
	for i := range len(text) / 2 { // want `b grows`
		b = append(b, block(text[i]))
	}
	for range 1000 { // want `c grows`
		c = append(c, block(in[0]))
	}
	for i := range marks { // want `d grows`
		d = append(d, 100/i)
	}
	return a, b, c, d
}

func multipliedInAMap(in []byte) map[int][4096]byte {
	blocks := map[int][4096]byte{}
	for i, v := range in { // want `blocks grows`
		blocks[i] = block(v)
	}
	return blocks
}

func ofUnknownSize[T any](in []byte, decode func(byte) T) (out []T) {
	for _, v := range in { // want `out grows`
		out = append(out, decode(v))
	}
	return out
}

func recovers(all []int) (shares []int) {
	defer func() { _ = recover() }()
	for _, v := range all { // want `shares grows`
		shares = append(shares, 100/v)
	}
	return shares
}

func keysMayRepeat(users []user) map[string]bool {
	seen := map[string]bool{}
	for _, u := range users { // want `reserve len\(users\) first, unless its keys repeat`
		seen[u.name] = true
	}
	return seen
}

func madeTooEarly(load func() []user) map[int]user {
	byIndex := map[int]user{}
	users := load()
	for i, u := range users { // want `byIndex grows`
		byIndex[i] = u
	}
	return byIndex
}

func differsByPlatform(users []user) (r record, bits []int) {
	for _, u := range users { // want `r.ids grows`
		r.ids = append(r.ids, id(u.id))
	}
	for i := range math.MaxInt8 { // want `bits grows`
		bits = append(bits, i)
	}
	return r, bits
}

// The rest are not reported.

func noPasses(none [0]int) (a, b []int) {
	for _, v := range none {
		a = append(a, v, v, v, v, v, v, v, v, v)
	}
	for i := 5; i < 0; i++ {
		b = append(b, i, i, i, i, i, i, i, i, i)
	}
	return a, b
}

func drained(m map[int]int, drain func(map[int]int)) (keys []int) {
	for key := range m {
		keys = append(keys, key)
		drain(m)
	}
	return keys
}
