//go:build linux

package process

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func isAlone(t *testing.T, path, want string) {
	t.Helper()
	entries, _ := os.ReadDir(filepath.Dir(path))
	if content, _ := os.ReadFile(path); len(entries) != 1 || string(content) != want {
		t.Errorf("the folder has %v, and the file has %.20q", entries, content)
	}
}

func TestAFileStaysWholeOnAFullDisk(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	var limit syscall.Rlimit
	if err := errors.Join(WriteFile(path, []byte("old")), syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	lowered := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1000, Max: limit.Max})
	err := WriteFile(path, make([]byte, 2000))
	if err := errors.Join(lowered, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)); err != nil {
		t.Fatal(err)
	}
	if !errors.Is(err, syscall.EFBIG) {
		t.Errorf("the error is %v", err)
	}
	isAlone(t, path, "old")
}

func TestASignalDuringAWriteLeavesNoOtherFile(t *testing.T) {
	// This keeps the signals that fall between two writes from ending the test.
	received := make(chan os.Signal, 1)
	signal.Notify(received, syscall.SIGTERM)
	defer signal.Stop(received)

	path := filepath.Join(t.TempDir(), "main.go")
	stop := func() { _ = syscall.Kill(os.Getpid(), syscall.SIGTERM) }
	for attempt := range 2000 {
		time.AfterFunc(time.Duration(attempt)*time.Microsecond, stop)
		err := WriteFile(path, []byte("new"))
		<-received
		if exit, ok := errors.AsType[*ExitError](err); ok && exit.Code == 128+int(syscall.SIGTERM) {
			isAlone(t, path, "new")
			return
		}
	}
	t.Error("no write noticed a signal")
}
