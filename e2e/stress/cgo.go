//go:build cgo && unix

package main

/*
#include <stdint.h>
void through_c(uintptr_t handle);
int from_c_thread(uintptr_t handle);
*/
import "C"

import (
	"log"
	"runtime/cgo"
)

//export callBack
func callBack(handle C.uintptr_t) {
	h := cgo.Handle(handle)
	f := h.Value().(func())
	h.Delete()
	f()
	// The frame pointers above this go statement lead into C.
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	<-done
}

func throughC(f func()) {
	C.through_c(C.uintptr_t(cgo.NewHandle(f)))
}

func fromCThread(f func()) {
	if errno := C.from_c_thread(C.uintptr_t(cgo.NewHandle(f))); errno != 0 {
		log.Fatalf("starting a thread: error %d", errno)
	}
}
