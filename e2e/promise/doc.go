// Package promise tests that by default presize does what stock Go does: it moves no stack, runs no
// collection, and gives up or holds back no memory where stock Go would not, but for its pool of stacks.
//
// The tests run what a plain presize build gives, in real time, beside the same program from go build.
// Package plan has generated programs, package cases has ones that an earlier default got wrong, and
// runner is the one binary that holds them all. They read the kernel's accounts, and so need Linux.
package promise
