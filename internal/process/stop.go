package process

import (
	"cmp"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is how long a program has to end by itself, once the go command that ran it has ended.
const grace = 3 * time.Second

// Stops are the signals that would end this process before it had cleaned up.
type Stops chan os.Signal

// CatchStops keeps Ctrl-C, SIGTERM and SIGHUP from ending this process, until release is called.
func CatchStops() (stops Stops, release func()) {
	stops = make(Stops, 2)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(stops, syscall.SIGHUP)
	}
	restorePipes := SurviveBrokenPipes()
	return stops, func() {
		signal.Stop(stops)
		restorePipes()
	}
}

// Err returns the exit status for a stop that has come and has not been acted on, or nil.
func (stops Stops) Err() error {
	select {
	case stop := <-stops:
		return stoppedBy(stop)
	default:
		return nil
	}
}

// stoppedBy returns the status that a shell gives a program which a signal has ended.
func stoppedBy(stop os.Signal) error { return &ExitError{Code: 128 + int(stop.(syscall.Signal))} }

// SurviveBrokenPipes makes a write to a closed standard output or error fail, until restore is called. It would
// otherwise kill this process before it had cleaned up, and Ctrl-C or a hangup often ends the reader too.
func SurviveBrokenPipes() (restore func()) {
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	return func() { signal.Stop(brokenPipes) }
}

// Run runs a command line as the function Run does, for a caller that has more to do after a stop. It
// passes the first stop on, and leaves nothing of the command's running. A second one ends the wait.
func (stops Stops) Run(argv []string, stdout io.Writer) error {
	cmd := command(argv, stdout)
	relay, reachesAll := relayTo(cmd)
	orphans := AdoptOrphans()
	if err := cmd.Start(); err != nil {
		return outcome(cmd, err)
	}
	ended := make(chan error, 1)
	go func() {
		stopReaping := orphans.ReapBeside(cmd.Process.Pid)
		err := cmd.Wait()
		// From here on only Stop waits for orphans, so that none gives up its ID just before it is signalled.
		stopReaping()
		ended <- err
	}()
	select {
	case err := <-ended:
		if cmd.ProcessState != nil && cmd.ProcessState.Exited() {
			return outcome(cmd, err)
		}
		// A signal has ended go, and not its program. It may be one to our whole group, still on its way here.
		orphans.Stop(syscall.SIGTERM, grace)
		return cmp.Or(stops.Err(), outcome(cmd, err))
	case first := <-stops:
		status := stoppedBy(first)
		if first == syscall.SIGHUP {
			first = syscall.SIGTERM // many servers take a hangup for a call to reload
		}
		relay(first)
		select {
		case <-ended:
		case <-stops:
			relay(os.Kill)
			<-ended
		}
		if reachesAll {
			first = nil // to many programs, a second signal means to skip the rest of the shutdown
		}
		orphans.Stop(first, grace)
		return status
	}
}
