// Package settings reads the one grammar that -set and PRESIZE share.
//
// Its words:
//
//	list     Items with commas between them, such as "stacks=0,minstack=8k".
//	item     A setting's name and a value, with an equals sign between them.
//	switch   A setting that is on or off.
//	row      A setting's line in the table, from which parsing, formatting and the help work.
//	part     Features that are built in together, and only if -set names one of their settings.
//	mistake  A line that says which item is wrong, and why.
//
// All but tools.go is compiled into the runtime too, and runs there before any package is
// initialised. So it has no variables, a mistake is a plain string, and of package strings
// it uses only what internal/stringslite has.
package settings
