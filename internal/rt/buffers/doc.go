// Package buffers gives the system the pages of a buffer that a sleeper is waiting to read into.
// A Read may use all of its argument as scratch space, so until it returns those bytes mean nothing.
//
// Its words:
//
//	note   A variable in a function that reads, which names the whole pages of its buffer.
//	outer  Said of the note of a caller, such as crypto/tls's beneath that of the socket.
//
// A goroutine's notes form a list, from the innermost. Each link is a depth in the stack, so it
// survives a move. A goroutine can't leave its wait while another holds its scan bit, so pages are
// never released once the read has gone on. The buffer stays its owner's, and reads as zeroes.
//
// With shake=1 the goroutine overwrites the same pages itself, each time that it waits.
package buffers
