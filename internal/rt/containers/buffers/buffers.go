// Package buffers gives packages bytes and strings the hooks of package containers.
package buffers

import _ "unsafe" // for go:linkname

// BufferSize is containers.BufferSize.
//
//go:linkname BufferSize runtime.presizeContainersBufferSize
//go:noescape
func BufferSize(old []byte, more, stock, extra int) (size int, ticket uint64)

// FollowArray is containers.FollowArray.
//
//go:linkname FollowArray runtime.presizeContainersFollowArray
//go:noescape
func FollowArray(ticket uint64, array *byte, length, capacity int, unit uintptr, noscan bool) bool
