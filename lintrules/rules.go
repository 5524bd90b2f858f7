//go:build ruleguard

// Package lintrules has the project's own rules for golangci-lint, which reads this
// file as it runs. No build includes it.
package lintrules

import "github.com/quasilyte/go-ruleguard/dsl"

// headerChangesState keeps the header of an if or a switch to declaring what it
// tests. A reader skims headers, and would miss an assignment in one.
func headerChangesState(m dsl.Matcher) {
	m.Match(`$*_ = $*_`, `$_ += $_`, `$_ -= $_`, `$_ *= $_`, `$_ /= $_`, `$_ %= $_`,
		`$_ |= $_`, `$_ &= $_`, `$_ &^= $_`, `$_ ^= $_`, `$_ <<= $_`, `$_ >>= $_`).
		Where(m["$$"].Node.Parent().Is("IfStmt") || m["$$"].Node.Parent().Is("SwitchStmt")).
		Report("give this assignment a line of its own: a header only declares what it tests")
}
