// Package appends finds calls of append that don't give what their author meant.
//
// makeappend and sharedappend have a file each. forkedappend.go has the appends to a variable,
// whose results trail.go follows, and copies.go has those to a field of a copied struct.
package appends
